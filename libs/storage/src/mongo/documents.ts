import type { mongo } from 'mongoose';
import { readsById } from '../by-id.ts';
import type { DocumentKind, Documents } from '../ports.ts';
import { boundsOf } from '../ranges.ts';
import type { Models } from './models.ts';
import { isDuplicateKey, LATEST, withPrefix } from './writes.ts';

const DOCUMENTS_PER_READ = 100;

/** All kinds share one collection, so ids and claims begin with their kind. */
function keyOf(kind: DocumentKind, name: string): string {
  return `${kind}/${name}`;
}

export function mongoDocuments({ documents, counters }: Models): Documents {
  const nameOf = (kind: DocumentKind, key: string): string => key.slice(kind.length + 1);
  const reads = readsById(async (ids) => {
    const found = await documents.find({ _id: { $in: ids } }).lean();
    return found.map(({ _id, revision, text }) => ({ id: _id, revision, text }));
  }, DOCUMENTS_PER_READ);

  return {
    get: async (kind, id) => {
      const found = await reads.add(keyOf(kind, id));
      return found && { ...found, id };
    },

    put: async (kind, { id, revision, text, claims }) => {
      const _id = keyOf(kind, id);
      const doc = { revision, text, ...(claims.length > 0 && { claims: claims.map((claim) => keyOf(kind, claim)) }) };
      try {
        if (revision === 1) await documents.create({ _id, ...doc });
        else if ((await documents.replaceOne({ _id, revision: revision - 1 }, doc)).matchedCount === 0) return 'stale';
        return 'saved';
      } catch (error) {
        if (!isDuplicateKey(error)) throw error;
        return 'claims' in (error as mongo.MongoServerError).keyPattern ? 'taken' : 'stale';
      }
    },

    remove: async (kind, id, revision) =>
      (await documents.deleteOne({ _id: keyOf(kind, id), ...(revision !== undefined && { revision }) })).deletedCount >
      0,

    list: async (kind, range) => {
      const [above, below] = boundsOf(range);
      const query = documents.find({ _id: { $gt: keyOf(kind, above), $lt: keyOf(kind, below) } });
      const found = await query
        .sort({ _id: range.descending ? -1 : 1 })
        .limit(range.limit)
        .lean();
      return found.map(({ _id, revision, text }) => ({ id: nameOf(kind, _id), revision, text }));
    },

    claims: async (kind) => {
      const filter = { _id: withPrefix(keyOf(kind, '')), claims: { $exists: true } };
      const holders = await documents.find(filter, { claims: 1 }).lean();
      return new Map(
        holders.flatMap(({ _id, claims = [] }) => claims.map((claim) => [nameOf(kind, claim), nameOf(kind, _id)])),
      );
    },

    generation: async () =>
      (await counters.collection.findOne<{ count: number }>({ _id: 'generation' } as object, { readConcern: LATEST }))
        ?.count ?? 0,

    nextGeneration: async () =>
      void (await counters.updateOne({ _id: 'generation' }, { $inc: { count: 1 } }, { upsert: true })),
  };
}
