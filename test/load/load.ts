import { readFile, rm } from 'node:fs/promises';
import { retry } from '@millrace/concurrency';
import { Pool } from 'undici';
import { until } from '../lib/api.mjs';
import { type Client, eventually } from '../harness/client.ts';
import type { Instance } from '../harness/instance.ts';

/** Sends as fast as the gateway takes them. One that `insists` sends an event again under its key until it gets 200. */
export async function flood(client: Client, path: string, count: number, { insists = false, connections = 64 } = {}) {
  const pool = new Pool(client.url, { connections });
  const send = async (n: number) => {
    const headers = { 'content-type': 'application/json', ...(insists && { 'idempotency-key': String(n) }) };
    const { statusCode, body } = await pool.request({ method: 'POST', path, body: JSON.stringify({ n }), headers });
    await body.dump();
    if (statusCode !== 200) throw new Error(`An event got ${statusCode}`);
  };
  let sent = 0;
  const sender = async () => {
    for (let n; (n = sent++) < count;)
      await retry(
        () => send(n),
        () => insists,
      );
  };
  await Promise.all(Array.from({ length: connections }, sender)).finally(() => pool.destroy());
}

export async function countOf(client: Client, workflowId: string, status: string): Promise<number> {
  return (await client.api('GET', `/executions/count?workflowId=${workflowId}&status=${status}`)).body.count;
}

export function reach(client: Client, workflowId: string, status: string, count: number) {
  return until(
    `${count} executions are ${status}`,
    900,
    async () => (await countOf(client, workflowId, status).catch(() => 0)) === count,
    2000,
  );
}

export const WITH_PROBE = {
  environment: {
    ...process.env,
    NODE_OPTIONS: `--expose-gc --import=${new URL('memory-probe.mjs', import.meta.url).href}`,
  },
};

/** Of a member of a cluster that was started `WITH_PROBE`. The least of several, since the work in hand comes and goes. */
export async function liveMb(millrace: Instance, member: string): Promise<number> {
  const samples: number[] = [];
  while (samples.length < 8) samples.push(await sampleMb(millrace, member));
  return Math.min(...samples);
}

async function sampleMb(millrace: Instance, member: string): Promise<number> {
  const pid = await millrace.pid(member);
  const file = millrace.file(`memory-${pid}`);
  await rm(file, { force: true });
  process.kill(pid, 'SIGUSR2');
  return Number(await eventually(() => readFile(file, 'utf8').catch(() => ''))) / 1e6;
}
