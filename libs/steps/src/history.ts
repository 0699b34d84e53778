import { hash, randomUUID } from 'node:crypto';
import { fromBytes } from '@millrace/journal';
import type { History } from '@millrace/node-kit';
import type { Storage } from '@millrace/storage';

/** Longer than a step can go on being delivered again. */
const MEMO_KEPT_MS = 30 * 24 * 3_600_000;

const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 27);

/** `node` is unset for the history that a workflow's nodes share. `run` names the node run that asks. */
export function historyIn(storage: Storage, workflowId: string, node: string | undefined, run: string): History {
  const prefix = `${workflowId}/seen/${node === undefined ? '' : digest(node)}/`;
  return {
    add: (keys) => Promise.all(keys.map(async (key) => (await storage.claim(prefix + digest(key), run)) === run)),
    size: () => storage.keys.count(prefix),
    async countOwn(keys) {
      let count = 0;
      for (const key of new Set(keys)) {
        const adder = await storage.keys.get(prefix + digest(key));
        if (adder && fromBytes(adder) === run) count++;
      }
      return count;
    },
    async raise(mark, value) {
      for (;;) {
        const cell = await storage.cells.get(prefix + mark);
        const stored = cell ? Number(cell.text) : null;
        const before = await storage.claim(`${workflowId}/mark/${run}`, stored, Date.now() + MEMO_KEPT_MS);
        const isHighEnough = value <= (stored ?? -Infinity);
        if (
          isHighEnough ||
          (await storage.cells.swap(prefix + mark, cell?.version, { version: randomUUID(), text: String(value) }))
        ) {
          return before ?? undefined;
        }
      }
    },
    clear: async () => void (await Promise.all([storage.keys.remove(prefix), storage.cells.remove(prefix)])),
  };
}
