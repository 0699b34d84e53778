import { Batcher } from '@millrace/concurrency';
import { readsById } from '../by-id.ts';
import type { Cell, Cells } from '../ports.ts';
import type { Models } from './models.ts';
import { duplicatesOf, LATEST, MAY_BE_LOST, withPrefix } from './writes.ts';

const CELLS_PER_READ = 500;

interface Swap {
  key: string;
  expected: string;
  next: Cell;
  durable: boolean;
}

/** Traffic that is spread over many workflows writes a lane for each event, so these travel in batches. */
export function mongoCells({ cells: model }: Models): Cells {
  const reads = readsById(async (ids) => {
    const found = await model
      .find({ _id: { $in: ids } })
      .batchSize(ids.length + 1)
      .readConcern(LATEST)
      .lean();
    return found.map(({ _id, version, text }) => ({ id: _id, cell: { version, text } }));
  }, CELLS_PER_READ);

  // A batch does not tell which of its filters matched. As an upsert, one that does not is a duplicate key, which it tells.
  const swaps = new Batcher<Swap, boolean>(async (batch) => {
    const writes = batch.map(({ key, expected, next }) => ({
      replaceOne: { filter: { _id: key, version: expected } as object, replacement: next, upsert: true },
    }));
    const options = { ordered: false, ...(!batch.some(({ durable }) => durable) && MAY_BE_LOST) };
    const lost = new Set(await duplicatesOf(model.collection.bulkWrite(writes, options)));
    return batch.map((_, index) => !lost.has(index));
  });

  return {
    get: async (key) => (await reads.add(key))?.cell,
    swap: (key, expected = '', next, durable = false) => swaps.add({ key, expected, next, durable }),
    remove: async (prefix) => void (await model.deleteMany({ _id: withPrefix(prefix) })),
  };
}
