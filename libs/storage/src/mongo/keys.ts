import type { Keys } from '../ports.ts';
import type { BytesDoc, Models } from './models.ts';
import { pageOf } from './reads.ts';
import { insertFirst, withPrefix } from './writes.ts';

export function mongoKeys({ keys: model }: Models): Keys {
  return {
    claim: async (entries) => {
      const earlier = new Map<string, Uint8Array>();
      const docs = entries.map(({ id, ...fields }) => ({ _id: id, ...fields }));
      await insertFirst(model, docs, (stored) => Boolean(earlier.set(stored._id, stored.bytes.value())));
      return entries.map(({ id, bytes }) => earlier.get(id) ?? bytes);
    },
    get: async (id) => (await model.findById(id).lean<BytesDoc>())?.bytes.value(),
    replace: async (id, bytes) => void (await model.updateOne({ _id: id }, { bytes: Buffer.from(bytes) } as object)),
    count: (prefix) => model.countDocuments({ _id: withPrefix(prefix) }),
    page: (prefix, afterId, limit) => pageOf(model, prefix, afterId, limit),
    remove: async (prefix) => void (await model.deleteMany({ _id: withPrefix(prefix) })),
    expire: async (now, limit) => {
      const due = await model
        .find({ expiresAt: { $lte: now } }, { _id: 1 })
        .limit(limit)
        .lean();
      if (due.length > 0) await model.deleteMany({ _id: { $in: due.map(({ _id }) => _id) }, expiresAt: { $lte: now } });
      return due.length;
    },
  };
}
