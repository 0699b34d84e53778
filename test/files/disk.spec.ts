import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { eventually } from '../harness/client.ts';
import { node } from '../harness/workflows.ts';
import { Rig } from '../promises/rig.ts';

const rig = new Rig();
let home: string;
const at = (name: string) => join(home, name);
beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), 'millrace-disk-'));
  await Promise.all(['in', 'out', 'private'].map((name) => mkdir(at(name))));
});
afterEach(() => rm(home, { recursive: true }));

const watch = (path: string) => node('Watch', 'localFileTrigger', 1, { triggerOn: 'folder', path, events: ['add'] });
const read = (fileSelector: string) => node('Read', 'readWriteFile', 1, { fileSelector });

test('with two orchestrators, a dropped file starts one execution', async () => {
  const settings = { fileFolders: [at('in'), at('out')] };
  const { client } = await rig.startAll(settings);
  await rig.start('orchestrator', settings);
  const write = node('Write', 'readWriteFile', 1, {
    operation: 'write',
    fileName: at('out/log'),
    options: { append: true },
  });
  const id = await client.save([watch(at('in')), read('={{ $json.path }}'), write]);
  await client.api('POST', `/workflows/${id}/publish`);

  // The second file gives a repeat of the first the time to show.
  for (const name of ['a', 'b']) {
    await writeFile(at(`in/${name}`), name);
    await eventually(async () => (await readFile(at('out/log'), 'utf8').catch(() => '')).includes(name));
  }
  expect([await readFile(at('out/log'), 'utf8'), (await client.executionsOf(id)).length]).toEqual(['ab', 2]);
});

test('a link out of the allowed folder is refused, by a node and on publishing a trigger', async () => {
  const { client } = await rig.startAll({ fileFolders: [at('in')] });
  await writeFile(at('private/secret'), 'secret');
  await symlink(at('private'), at('in/door'));

  const { id } = await (await client.publish([read(at('in/door/secret'))])).send();
  expect((await client.reaches(id, 'error')).data.resultData.error.message).toContain('MILLRACE_FILE_FOLDERS');
  const refusal = await client.api('POST', `/workflows/${await client.save([watch(at('in/door'))])}/publish`);
  expect([refusal.status, refusal.text]).toEqual([400, expect.stringContaining('MILLRACE_FILE_FOLDERS')]);
});
