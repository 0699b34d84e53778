import { attempt, NodeError, type Outcome, outcomesOf, type Task } from '@millrace/node-kit';
import type { AnyBulkWriteOperation, Collection, Document, MongoBulkWriteError } from 'mongodb';
import { namesIn } from '../lists/names.ts';
import type { Parameters } from './description.ts';
import { documentOf, type Driver, jsonOf } from './documents.ts';

interface Write {
  operation: AnyBulkWriteOperation;
  output: Document;
}

function writeOf({ item, parameters }: Task<Parameters>, driver: Driver): Write {
  const { operation, fields, updateKey, upsert, options = {} } = parameters;
  const listed = namesIn(fields);
  const names = listed.length > 0 ? listed : Object.keys(item.json);
  if (updateKey === undefined) {
    const document = documentOf(item.json, names, options, false, driver);
    const _id: unknown = document._id ?? new driver.ObjectId();
    return {
      operation: { insertOne: { document: { ...document, _id } as Document } },
      output: { ...document, _id, id: _id },
    };
  }
  const key = updateKey.trim();
  const isReplacement = operation === 'findOneAndReplace';
  const output = documentOf(item.json, [...new Set([...names, key])], options, !isReplacement, driver);
  const value: unknown = documentOf(item.json, [key], options, true, driver)[key];
  if (value === null) throw new NodeError(`The item has no value for "${key}", the field to match on`);
  // Without $eq, an object in the item would be read as operators.
  const filter = { [key]: { $eq: value } };
  const { _id, ...changes } = output;
  return {
    operation: isReplacement
      ? { replaceOne: { filter, replacement: changes, upsert } }
      : { updateOne: { filter, update: { $set: changes }, upsert } },
    output,
  };
}

/** One bulk write. When a failure `stops` the workflow, the writes after it are not made. */
export function writeAll(
  collection: Collection,
  tasks: Task<Parameters>[],
  stops: boolean,
  driver: Driver,
): Promise<Outcome[]> {
  const send = async (writes: Write[]): Promise<Outcome[]> => {
    const refusals = new Map<number, NodeError>();
    try {
      await collection.bulkWrite(
        writes.map(({ operation }) => operation),
        { ordered: stops },
      );
    } catch (error) {
      const errors = [(error as MongoBulkWriteError).writeErrors ?? []].flat();
      if (errors.length === 0) throw error;
      for (const { index, errmsg = 'MongoDB refused the write' } of errors) refusals.set(index, new NodeError(errmsg));
    }
    const [stopped = Infinity] = stops ? refusals.keys() : [];
    return writes.map(({ output }, at) => refusals.get(Math.min(at, stopped)) ?? { json: jsonOf(output) });
  };
  return outcomesOf(
    tasks.map((task) => attempt(() => writeOf(task, driver))),
    send,
    stops,
  );
}
