import { readdir, readFile, writeFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { CLUSTER, EMBEDDED, type Instance, startMillrace } from '../harness/instance.ts';
import { call } from '../harness/workflows.ts';
import { content, digestOf, form, MULTIPART, sendAsForm, startDepot, upload } from './depot.ts';

const MEBIBYTES = 200;
const MOST_GROWTH_MB = 100;

async function megabytes(pid: number, field: 'VmRSS' | 'VmHWM'): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, 'utf8');
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)![1]) * 1024) / 1e6;
}

async function processesOf(instance: Instance): Promise<[string, number][]> {
  const files = await readdir(instance.file('run')).catch(() => []);
  const names = files.flatMap((file) => /^(?:gateway|orchestrator|worker)-\d+(?=\.pid$)/.exec(file) ?? []);
  const members = names.map(async (name): Promise<[string, number]> => [name, await instance.pid(name)]);
  return [['main', instance.child.process.pid!], ...(await Promise.all(members))];
}

/** Goes by the kernel's record of each process's peak, which no sampling can miss. */
async function growthDuring(instance: Instance, work: () => Promise<void>): Promise<Record<string, number>> {
  const watches = (await processesOf(instance)).map(async ([name, pid]) => {
    await writeFile(`/proc/${pid}/clear_refs`, '5');
    return { name, pid, before: await megabytes(pid, 'VmRSS') };
  });
  const watched = await Promise.all(watches);
  await work();
  const growths = watched.map(async ({ name, pid, before }) => [
    name,
    Math.round((await megabytes(pid, 'VmHWM')) - before),
  ]);
  return Object.fromEntries(await Promise.all(growths));
}

test.each([
  ['embedded', EMBEDDED],
  ['on the cluster', CLUSTER],
])('%s, no process grows by 100 MB while 200 MiB pass in and out', async (_where, command) => {
  await using instance = await startMillrace(command);
  using depot = await startDepot().then((started) => ({ ...started, [Symbol.dispose]: started.close }));
  const client = new Client(instance.url);
  const expected = await digestOf(content(MEBIBYTES));
  const forward = await client.publish([call('Out', depot.url, sendAsForm('doc'))], { responseMode: 'lastNode' });
  const fetchBack = await client.publish([call('In', `${depot.url}/${MEBIBYTES}`)], {
    responseMode: 'lastNode',
    webhook: { responseData: 'firstEntryBinary' },
  });

  const uploading = await growthDuring(instance, async () => {
    const answer = await upload(client.url + forward.path, form(MEBIBYTES), MULTIPART);
    expect(await json(answer)).toEqual({ digest: expected });
  });
  const downloading = await growthDuring(instance, async () => {
    expect(await digestOf(await upload(client.url + fetchBack.path, []))).toBe(expected);
  });

  console.table({ uploading, downloading });
  expect(Math.max(...Object.values(uploading), ...Object.values(downloading))).toBeLessThan(MOST_GROWTH_MB);
});
