import { readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { Disk } from '@millrace/node-kit';
import { itemOutputs, testFiles } from '@millrace/node-kit/testing';
import { matchesName } from '../disk/pattern.ts';
import { testDisk } from '../disk/testing.ts';
import { readWriteFile } from './index.ts';
import { readBinaryFile, readBinaryFiles } from './legacy.ts';

const run = async (type, disk, parameters, more = {}) =>
  (await itemOutputs(type, { parameters, context: { disk }, ...more }))[0];
const read = (disk, fileSelector, more) => run(readWriteFile, disk, { fileSelector }, more);
const write = (disk, fileName, options = {}) =>
  run(readWriteFile, disk, { operation: 'write', fileName, options }, { files: { data: { content: 'new' } } });
const contents = (items) => Promise.all(items.map(async ({ binary }) => String(await testFiles.read(binary.data))));

test.each([
  ['a.txt', ['a.txt']],
  ['sub/../a.txt', ['a.txt']],
  ['c [1].txt', ['c [1].txt']],
  ['*.txt', ['a.txt', 'c [1].txt']],
  ['.*', ['.h.txt']],
  ['*/?.{json,csv}', ['sub/d.json']],
  ['**/*.json', ['sub/d.json', 'sub/deep/e.json']],
])('%s reads %j', async (pattern, expected) => {
  await using place = await testDisk('a.txt', '.h.txt', 'c [1].txt', 'sub/d.json', 'sub/deep/e.json');
  await symlink(place.at(''), place.at('sub/loop'));
  expect(await contents(await read(place.disk, place.at(pattern)))).toEqual(expected);
});

test('an item describes its file, and finding none fails from version 1.1', async () => {
  await using place = await testDisk('a.txt');
  const [{ json }] = await read(place.disk, place.at('a.txt'));
  expect(json).toEqual({
    mimeType: 'text/plain',
    fileType: 'text',
    fileName: 'a.txt',
    fileExtension: 'txt',
    fileSize: '5 B',
  });
  expect(await read(place.disk, place.at('b.txt'), { version: 1 })).toEqual([]);
  await expect(read(place.disk, place.at('b.txt'))).rejects.toThrow('No file matches');
});

test('the older nodes keep the JSON, and take classes', async () => {
  await using place = await testDisk('a', 'b', 'c');
  const items = await run(readBinaryFile, place.disk, { filePath: place.at('a') }, { items: [{ n: 1 }] });
  expect([items[0].json, await contents(items)]).toEqual([{ n: 1 }, ['a']]);
  expect(await contents(await run(readBinaryFiles, place.disk, { fileSelector: place.at('[!a]') }))).toEqual([
    'b',
    'c',
  ]);
});

test('a write replaces or appends, and makes no folder', async () => {
  await using place = await testDisk('longer');
  expect((await write(place.disk, place.at('longer')))[0].json).toEqual({ fileName: place.at('longer') });
  await write(place.disk, place.at('longer'), { append: true });
  expect(await readFile(place.at('longer'), 'utf8')).toBe('newnew');
  await expect(write(place.disk, place.at('no/a'))).rejects.toThrow('does not exist');
});

test.each(['../allowed-not/secret', '../allowed-not/new', 'link', 'door/secret', 'door/new', 'door/*', 'data/key'])(
  '%s is refused, to read and to write',
  async (name) => {
    await using place = await testDisk('../allowed-not/secret', 'data/key');
    await symlink(place.at('../allowed-not/secret'), place.at('link'));
    await symlink(place.at('../allowed-not'), place.at('door'));
    await expect(read(place.disk, place.at(name))).rejects.toThrow(/leads outside|data folder/);
    await expect(write(place.disk, place.at(name))).rejects.toThrow(/leads outside|data folder/);
    expect(await read(place.disk, place.at('**'), { version: 1 })).toEqual([]);
  },
);

test('a write through a link to nothing creates nothing outside', async () => {
  await using place = await testDisk();
  await symlink(place.at('../new'), place.at('link'));
  await expect(write(place.disk, place.at('link'))).rejects.toThrow('leads nowhere');
  expect(await readdir(place.at('..'))).toEqual(['allowed']);
});

test('no folder is allowed until the operator names one', async () => {
  await using place = await testDisk('a');
  const disk = new Disk({ fileFolders: [], dataDir: place.at('data'), maxFileMb: 1 });
  await expect(read(disk, place.at('a'))).rejects.toThrow('MILLRACE_FILE_FOLDERS');
});

test('a file past the limit is refused', async () => {
  await using place = await testDisk();
  await writeFile(place.at('a'), Buffer.alloc(2 ** 20 + 1));
  await expect(read(place.disk, place.at('a'))).rejects.toThrow('larger than 1 MiB');
});

test('a pattern that would stall a regex is answered', () => {
  expect(matchesName(`${'*a'.repeat(50)}b`, 'a'.repeat(250))).toBe(false);
});
