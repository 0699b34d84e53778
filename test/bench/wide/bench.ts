import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chain, hook, type TestNode } from '../../harness/workflows.ts';
import { type Api, until } from '../../lib/api.mjs';
import { event, load, percentile, post } from '../load.mjs';
import { SERVERS } from '../servers.ts';
import { median, shown } from '../table.ts';

/** One line of the wide table. */
export interface Line {
  what: string;
  measured: string;
  goal: string;
  isMet: boolean;
}

export const MILLRACE = ['cluster', 'embedded'];

export const ms = (value: number): string => `${shown(value)} ms`;
export const rate = (value: number): string => `${shown(value)}/s`;

export async function on<T>(server: string, use: (api: Api) => Promise<T>): Promise<T> {
  await using held = new AsyncDisposableStack();
  return await use(await SERVERS[server]!(held));
}

export const workload = (name: string) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `../workflows/${name}.json`), 'utf8'));

/** A webhook that answers with the last of these nodes. */
export const answering = (nodes: TestNode[]) => chain([hook('@@PATH@@', 'lastNode'), ...nodes]);

/** Publishes a set of workflows, and gives the URL of the one named `main`. */
export async function deploy(api: Api, definition: object): Promise<string> {
  const url = `${api.url}/webhook/${(await api.deploy(definition))['@@PATH@@']}`;
  await until('the webhook', 30, async () => (await fetch(url).then((answer) => answer.text())).includes('POST'));
  return url;
}

export function requireRight({ wrong, refused }: { wrong: number; refused: number }): void {
  if (wrong + refused > 0) throw new Error(`${wrong} answers were wrong, and ${refused} requests were refused`);
}

/** Right answers a second and their median time, after a warm-up. */
export async function peak(url: string, { request = event, connections = 64, seconds = 5, warmup = 3 } = {}) {
  await load(url, { request, connections }, warmup);
  const began = performance.now();
  const tally = await load(url, { request, connections }, seconds);
  requireRight(tally);
  return {
    perSecond: (tally.latencies.length * 1000) / (performance.now() - began),
    p50: percentile(tally.latencies, 0.5),
  };
}

/** The median time of an action, which is repeated for about a second. The first does not count. */
export async function timed(act: () => Promise<unknown>, { least = 3 } = {}): Promise<number> {
  const times: number[] = [];
  for (const began = performance.now(); times.length <= least || performance.now() - began < 1000;) {
    const at = performance.now();
    await act();
    times.push(performance.now() - at);
  }
  return median(times.slice(1));
}

export function timedPost(url: string, body: object, options?: { least: number }): Promise<number> {
  const text = JSON.stringify(body);
  const send = async () => {
    const answer = await post(url, undefined, text);
    if (answer.status !== 200) throw new Error(`The webhook answered ${answer.status}: ${answer.text}`);
  };
  return timed(send, options);
}
