import { executionOf } from '@millrace/journal';
import type { Model } from 'mongoose';
import type { StoredRecord } from '../ports.ts';
import type { Bytes, BytesDoc } from './models.ts';
import { withPrefix } from './writes.ts';

export function fromDoc({ _id, bytes }: Pick<BytesDoc, '_id' | 'bytes'>): StoredRecord {
  return { id: _id, bytes: bytes.value() };
}

/** With the shard key in it, a query goes only to the shards that hold those executions. */
export function withIds(ids: string[]): { _id: { $in: string[] }; execution: { $in: string[] } } {
  return { _id: { $in: ids }, execution: { $in: [...new Set(ids.map(executionOf))] } };
}

export async function pageOf<Doc extends { _id: string; bytes: Bytes }>(
  model: Model<Doc>,
  prefix: string,
  afterId: string,
  limit: number,
): Promise<StoredRecord[]> {
  const filter: object = { _id: { ...withPrefix(prefix), $gt: afterId } };
  return (await model.find(filter).sort({ _id: 1 }).limit(limit).lean<Doc[]>()).map(fromDoc);
}
