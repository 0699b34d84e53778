import { type Item, relink, whenLoaded } from '@millrace/workflow';
import type { Job } from './cursor.ts';
import { chain, type Entries } from './entries.ts';
import { firstOrigin } from './linking.ts';

/**
 * What a finished job gives its caller: the outputs of the node that ran last. `indexes` are the caller's items that
 * the call stood for, and each result is linked to the one that it came from.
 */
export async function resultOf(job: Job, entries: Entries, allRuns: boolean, indexes: number[]): Promise<Item[][]> {
  const outputs: Item[][] = [];
  for (const { ref, entry } of await chain(entries, 'run', job.lastRun, allRuns ? Infinity : 1)) {
    for (const [output, items] of entry.outputs.entries()) {
      const linked = (outputs[output] ??= []);
      const start = linked.length;
      await whenLoaded(() => {
        for (let item = linked.length - start; item < items.length; item++) {
          const origin = indexes.length === 1 ? 0 : firstOrigin(entries, { delivery: { run: ref, output }, item });
          linked.push(relink(items[item]!, origin === undefined ? undefined : indexes[origin]));
        }
      });
    }
  }
  return outputs;
}
