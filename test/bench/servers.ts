import { join } from 'node:path';
import { commandOf, EMBEDDED, ROOT, startMillrace } from '../harness/instance.ts';
import type { Api } from '../lib/api.mjs';
import { startN8n } from './n8n.ts';

export const BUILD = commandOf(process.env.BENCH_BUILD ?? join(ROOT, 'dist'));

export const millrace =
  (args: string[], settings = {}) =>
  async (held: AsyncDisposableStack): Promise<Api> =>
    held.use(await startMillrace(args, settings, { command: BUILD })).api;

/** Each starts on empty data, as a child of this process. */
export const SERVERS: Record<string, (held: AsyncDisposableStack) => Promise<Api>> = {
  n8n: startN8n,
  cluster: millrace(['cluster']),
  embedded: millrace(EMBEDDED),
};
