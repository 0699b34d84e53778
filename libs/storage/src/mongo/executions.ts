import type { StatusUpdate } from '@millrace/journal';
import type { Model, mongo, QueryFilter } from 'mongoose';
import type { ExecutionRow, Executions } from '../ports.ts';
import { endOfPrefix } from '../ranges.ts';
import type { ExecutionDoc, Models } from './models.ts';
import { insertFirst, LATEST, MAY_BE_LOST, withPrefix } from './writes.ts';

const REMOVABLE = ['lane', 'waitTill', 'stoppedAt', 'failedNode'] as const;
const BY_LANE = { lane: 1, _id: 1 } as const;

/** Executions that end in the same millisecond get the same update, and one statement for all is much cheaper. */
function statusWrites(updates: StatusUpdate[]): mongo.AnyBulkWriteOperation<{ _id: string; seq: number }>[] {
  const alike = Map.groupBy(updates, (update) => JSON.stringify({ ...update, journal: undefined }));
  return [...alike.values()].map((group) => {
    const { journal: _journal, ...fields } = group[0]!;
    const $unset = Object.fromEntries(
      REMOVABLE.filter((name) => fields[name] === undefined).map((name) => [name, true]),
    );
    const filter = { _id: { $in: group.map(({ journal }) => journal) }, seq: { $lt: fields.seq } };
    return { updateMany: { filter, update: { $set: fields, $unset } as object, hint: '_id_' } };
  });
}

export function mongoExecutions({ executions, records, chunks, timers, counters }: Models): Executions {
  async function find(filter: QueryFilter<ExecutionDoc>, limit = 0): Promise<ExecutionRow[]> {
    const query = executions.find(filter, { start: 0, cause: 0 }).sort({ _id: -1 }).limit(limit);
    return (await query.readConcern(LATEST).lean()).map(({ _id, ...fields }) => ({ id: _id, ...fields }));
  }

  return {
    insert: (rows) =>
      insertFirst(
        executions,
        rows.map(({ id, ...fields }) => ({ _id: id, ...fields })),
        (stored, row) => stored.cause === row.cause,
      ),

    advance: async (updates) => {
      const options = { ordered: false, ignoreUndefined: true, ...(!updates.some(({ lane }) => lane) && MAY_BE_LOST) };
      await executions.collection.bulkWrite(statusWrites(updates) as unknown as mongo.AnyBulkWriteOperation[], options);
    },

    markRunning: async (ids) => {
      await executions.updateMany({ _id: { $in: ids }, status: 'new' }, { status: 'running' }, MAY_BE_LOST);
    },

    patch: async (id, patch) => void (await executions.updateOne({ _id: id }, patch)),

    get: (ids) => find({ _id: { $in: ids } }),

    start: async (id) =>
      (await executions.findById(id, { start: 1 }).readConcern(LATEST).lean<ExecutionDoc>())?.start.value(),

    list: ({ statuses, fromId = '', belowId = endOfPrefix(''), ...equal }, limit) =>
      find(
        {
          ...Object.fromEntries(Object.entries(equal).filter(([, value]) => value !== undefined)),
          ...(statuses && { status: { $in: statuses } }),
          _id: { $gte: fromId, $lt: belowId },
          unlisted: { $exists: false },
        },
        limit,
      ),

    detached: (journal) => find({ _id: withPrefix(`${journal}.`) }),

    // One seek for each lane, however long its backlog.
    lanes: async () => {
      const lanes: string[] = [];
      for (;;) {
        const next = executions.findOne({ lane: { $gt: lanes.at(-1) ?? '' } }, { lane: 1 }).sort(BY_LANE);
        const found = await next.readConcern(LATEST).lean();
        if (!found) return lanes;
        lanes.push(found.lane!);
      }
    },

    queued: async (lane, except, limit) => {
      const query = executions
        .find({ lane, _id: { $nin: except } }, { seq: 1, start: 1 })
        .sort(BY_LANE)
        .hint(BY_LANE);
      const rows = await query.limit(limit).batchSize(limit).readConcern(LATEST).lean<ExecutionDoc[]>();
      return rows.map(({ _id, seq, start }) => ({ id: _id, seq, start: start.value() }));
    },

    remove: async (ids) => {
      const removeFrom = <Doc>(model: Model<Doc>): Promise<unknown> =>
        model.collection.bulkWrite(ids.map((id) => ({ deleteMany: { filter: { _id: withPrefix(id) } as object } })));
      if (ids.length === 0) return;
      await Promise.all([removeFrom(records), removeFrom(chunks), removeFrom(timers), removeFrom(counters)]);
      await removeFrom(executions);
    },
  };
}
