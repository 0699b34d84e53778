import { type Connection, type Model, type mongo, Schema, type SchemaDefinition } from 'mongoose';
import type { NewExecution } from '../ports.ts';
import { RARE_STATUSES } from '../ranges.ts';

// Items and workflows are bytes or text here, never BSON fields, so keys and numbers come back as they went in.

export type Bytes = mongo.Binary;
type Keyed<Fields> = { _id: string } & Fields;

export type ExecutionDoc = Keyed<Omit<NewExecution, 'id' | 'start'> & { start: Bytes }>;
export type BytesDoc = Keyed<{ execution: string; bytes: Bytes }>;

export interface Models {
  executions: Model<ExecutionDoc>;
  records: Model<BytesDoc>;
  chunks: Model<BytesDoc>;
  keys: Model<Keyed<{ bytes: Bytes; expiresAt?: number }>>;
  cells: Model<Keyed<{ version: string; text: string }>>;
  timers: Model<Keyed<{ journal: string; dueAt: number }>>;
  counters: Model<Keyed<{ count: number }>>;
  /** `since` and `place` keep the keys in the order in which they were first saved. */
  staticData: Model<
    Keyed<{ scope: string; key: string; value: string | null; stamp: number; since: number; place: number }>
  >;
  documents: Model<Keyed<{ revision: number; text: string; claims?: string[] }>>;
}

export function defineModels(connection: Connection): Models {
  function model<Doc>(name: string, fields: SchemaDefinition, index?: (schema: Schema) => unknown): Model<Doc> {
    const schema = new Schema({ _id: String, ...fields }, { versionKey: false, collection: name });
    index?.(schema);
    return connection.model(name, schema) as unknown as Model<Doc>;
  }
  const having = (field: string): object => ({ partialFilterExpression: { [field]: { $exists: true } } });
  const optionalList = { type: [String], default: undefined };

  return {
    executions: model(
      'executions',
      {
        ...{ workflowId: String, snapshot: String, mode: String, status: String, seq: Number, lane: String },
        ...{ waitTill: Number, stoppedAt: Number, failedNode: String, unlisted: Boolean, parentId: String },
        ...{ retryOf: String, retrySuccessId: String, stopRequested: Boolean, tagIds: optionalList },
        ...{ key: String, eventKey: String, failure: String, labels: optionalList, retryId: String },
        ...{ cause: String, start: Buffer },
      },
      (schema) =>
        schema
          .index({ workflowId: 1, _id: 1 })
          .index({ lane: 1, _id: 1 }, having('lane'))
          .index({ key: 1, seq: -1, _id: 1 }, having('key'))
          .index({ status: 1, _id: 1 }, { partialFilterExpression: { status: { $in: RARE_STATUSES } } }),
    ),
    records: model('records', { execution: String, bytes: Buffer }),
    chunks: model('chunks', { execution: String, bytes: Buffer }),
    keys: model('keys', { bytes: Buffer, expiresAt: Number }, (schema) =>
      schema.index({ expiresAt: 1 }, having('expiresAt')),
    ),
    cells: model('cells', { version: String, text: String }),
    timers: model('timers', { journal: String, dueAt: Number }, (schema) => schema.index({ dueAt: 1 })),
    counters: model('counters', { count: Number }),
    staticData: model('staticData', {
      scope: String,
      key: String,
      value: String,
      stamp: Number,
      since: Number,
      place: Number,
    }),
    documents: model('documents', { revision: Number, text: String, claims: optionalList }, (schema) =>
      schema.index({ claims: 1 }, { unique: true, ...having('claims') }),
    ),
  };
}
