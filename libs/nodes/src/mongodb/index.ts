import { actInBatches, actOnItems, type Made, type NodeType, type Outcome } from '@millrace/node-kit';
import type { Collection, Document } from 'mongodb';
import { mongoDbCredential } from './credential.ts';
import { description, type Parameters } from './description.ts';
import { type Driver, jsonOf, queryOf } from './documents.ts';
import { writeAll } from './writes.ts';

const BATCH_ITEMS = 1000;

async function read(
  collection: Collection,
  { operation, query, options = {} }: Parameters,
  driver: Driver,
): Promise<Made> {
  const filter = queryOf(query, 'query', driver);
  if (operation === 'delete') return { json: { deletedCount: (await collection.deleteMany(filter)).deletedCount } };
  const { limit, skip } = options;
  const [sort, projection] = (['sort', 'projection'] as const).map((name) =>
    options[name] ? jsonOf(queryOf(options[name], name, driver)) : undefined,
  );
  const cursor =
    operation === 'aggregate'
      ? collection.aggregate([filter].flat() as Document[])
      : collection.find(filter, { limit, skip, sort: sort as Document, projection });
  return (await cursor.toArray()).map((document) => ({ json: jsonOf(document) }));
}

export const mongoDb: NodeType<Parameters> = {
  description,
  credentials: [mongoDbCredential],
  traits: () => ({ effect: true, credentials: ['mongoDb'] }),
  pickLists: {
    collection: (outside) =>
      outside.withClient(mongoDbCredential, async (db) =>
        (await db.listCollections({}, { nameOnly: true }).toArray()).map(({ name }) => ({ name, value: name })),
      ),
  },
  async run(context) {
    const driver = await import('mongodb');
    if (context.typed.query !== undefined) {
      return actOnItems(context, ({ parameters }) =>
        context.withClient(mongoDbCredential, (db) => read(db.collection(parameters.collection), parameters, driver)),
      );
    }
    // A bulk write has one collection.
    const size = context.typed.collection.startsWith('=') ? 1 : BATCH_ITEMS;
    return actInBatches(context, size, (tasks): Promise<Outcome[]> =>
      context.withClient(mongoDbCredential, (db) =>
        writeAll(db.collection(tasks[0]!.parameters.collection), tasks, context.onError === 'stopWorkflow', driver),
      ),
    );
  },
};
