import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { provideProgram } from './program.ts';

let folder, program;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'millrace-program-'));
  jest.replaceProperty(process, 'env', { PATH: folder, XDG_CACHE_HOME: folder });
  jest.spyOn(console, 'error').mockImplementation(() => {});
  await writeFile(join(folder, 'fetcher'), '');
  const install = jest.fn(async (_tool, target) => {
    await mkdir(join(target, 'bin'), { recursive: true });
    await writeFile(join(target, 'bin/sampled'), '');
  });
  program = { name: 'sample', executable: 'bin/sampled', tools: ['absent', 'fetcher'], install, advice: 'Install it' };
});

afterEach(async () => {
  jest.restoreAllMocks();
  await rm(folder, { recursive: true });
});

test('a program on PATH is used as it is', async () => {
  await writeFile(join(folder, 'sampled'), '');
  expect(await provideProgram(program)).toBe(join(folder, 'sampled'));
  expect(program.install).not.toHaveBeenCalled();
});

test('a missing program is fetched once, with the first tool that is there', async () => {
  const cached = join(folder, 'millrace/sample/bin/sampled');
  expect([await provideProgram(program), await provideProgram(program)]).toEqual([cached, cached]);
  expect(program.install.mock.calls).toEqual([[join(folder, 'fetcher'), expect.any(String)]]);
});

test('two that fetch at once leave one installation', async () => {
  const [first, second] = await Promise.all([provideProgram(program), provideProgram(program)]);
  expect(first).toBe(second);
  expect((await readdir(join(folder, 'millrace'))).sort()).toEqual(['sample', expect.stringMatching(/^sample-/)]);
});

test('a failed fetch leaves nothing behind, and says why and what to do', async () => {
  program.install.mockRejectedValueOnce(new Error('Command failed\nno such package\n'));
  await expect(provideProgram(program)).rejects.toThrow('Cannot fetch sampled (no such package). Install it');
  expect(await readdir(join(folder, 'millrace'))).toEqual([]);
});

test('without a tool, one line says what to install', async () => {
  await expect(provideProgram({ ...program, tools: ['absent'] })).rejects.toThrow('sampled is not on PATH. Install it');
});
