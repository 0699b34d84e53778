import { isFinal, mustBeDurable, type StatusUpdate } from '@millrace/journal';
import type { Model, mongo, QueryFilter } from 'mongoose';
import type { ExecutionFilter, ExecutionRow, Executions, FailureGroup } from '../ports.ts';
import { areRare, endOfPrefix, RARE_STATUSES } from '../ranges.ts';
import type { ExecutionDoc, Models } from './models.ts';
import { insertFirst, LATEST, MAY_BE_LOST, withPrefix } from './writes.ts';

const REMOVABLE = ['lane', 'waitTill', 'stoppedAt', 'failedNode', 'failure'] as const;
const LANE_PAGE = 100;
const BY_LANE = { lane: 1, _id: 1 } as const;
const BY_STATUS = { status: 1, _id: 1 } as const;
const BY_KEY = { key: 1, seq: -1, _id: 1 } as const;

/** Executions that end in the same millisecond get the same update, and one statement for all is much cheaper. */
function statusWrites(updates: StatusUpdate[]): mongo.AnyBulkWriteOperation<{ _id: string; seq: number }>[] {
  const alike = Map.groupBy(updates, (update) => JSON.stringify({ ...update, journal: undefined }));
  return [...alike.values()].map((group) => {
    const { journal: _journal, holdsKey: _holdsKey, ...fields } = group[0]!;
    const $unset = Object.fromEntries(
      REMOVABLE.filter((name) => fields[name] === undefined).map((name) => [name, true]),
    );
    if (isFinal(fields.status)) $unset.key = true;
    const filter = { _id: { $in: group.map(({ journal }) => journal) }, seq: { $lt: fields.seq } };
    return { updateMany: { filter, update: { $set: fields, $unset } as object, hint: '_id_' } };
  });
}

function queryOf(filter: ExecutionFilter): QueryFilter<ExecutionDoc> {
  const {
    statuses,
    labels,
    isMended,
    isRetry,
    isManual,
    stoppedBefore,
    unlisted,
    fromId = '',
    belowId = endOfPrefix(''),
    ...equal
  } = filter;
  const has = (wanted: boolean | undefined): object | undefined =>
    wanted === undefined ? undefined : { $exists: wanted };
  // Every `new` row is in a lane, so the two partial indexes together cover all but successes.
  const isQueued = statuses?.includes('new') && !statuses.includes('success');
  const tests = {
    ...equal,
    status: statuses && { $in: statuses },
    $or: isQueued ? [{ lane: { $gt: '' } }, { status: { $in: RARE_STATUSES } }] : undefined,
    labels: labels && { $all: labels },
    retrySuccessId: has(isMended),
    retryOf: has(isRetry),
    $and: isManual === undefined ? undefined : [{ mode: isManual ? 'manual' : { $ne: 'manual' } }],
    stoppedAt: stoppedBefore && { $lt: stoppedBefore },
    unlisted: has(unlisted === true),
    _id: { $gte: fromId, $lt: belowId },
  };
  return Object.fromEntries(Object.entries(tests).filter(([, test]) => test !== undefined));
}

/** For reads without a limit. The planner may walk all ids because, in its short trial, the first few happened to fit. */
function indexFor({ statuses }: ExecutionFilter): { hint?: typeof BY_STATUS } {
  return areRare(statuses) ? { hint: BY_STATUS } : {};
}

export function mongoExecutions({ executions, records, chunks, timers, counters }: Models): Executions {
  async function find(filter: QueryFilter<ExecutionDoc>, limit = 0, skip = 0): Promise<ExecutionRow[]> {
    const query = executions.find(filter, { start: 0, cause: 0 }).sort({ _id: -1 }).skip(skip).limit(limit);
    return (await query.readConcern(LATEST).lean()).map(({ _id, ...fields }) => ({ id: _id, ...fields }));
  }

  return {
    insert: async (rows) => {
      const docs = rows.map(({ id, ...fields }) => ({ _id: id, ...fields }));
      return insertFirst(executions, docs, (stored, row) => stored.cause === row.cause);
    },

    advance: async (updates) => {
      const options = { ordered: false, ignoreUndefined: true, ...(!updates.some(mustBeDurable) && MAY_BE_LOST) };
      await executions.collection.bulkWrite(statusWrites(updates) as unknown as mongo.AnyBulkWriteOperation[], options);
    },

    markRunning: async (ids) => {
      await executions.updateMany({ _id: { $in: ids }, status: 'new' }, { status: 'running' }, MAY_BE_LOST);
    },

    patch: async (id, patch) => void (await executions.updateOne({ _id: id }, patch)),

    get: (ids) => find({ _id: { $in: ids } }),

    starts: async (ids) => {
      const rows = await executions
        .find({ _id: { $in: ids } }, { start: 1 })
        .batchSize(ids.length + 1)
        .readConcern(LATEST)
        .lean<ExecutionDoc[]>();
      return rows.map(({ _id, start }) => ({ id: _id, bytes: start.value() }));
    },

    list: (filter, limit, skip) => find(queryOf(filter), limit, skip),

    count: (filter) => executions.countDocuments(queryOf(filter), indexFor(filter)).readConcern(LATEST),

    groups: (filter, limit) =>
      executions
        .aggregate<FailureGroup>([], indexFor(filter))
        .match(queryOf(filter))
        .group({
          _id: { workflowId: '$workflowId', failedNode: '$failedNode', failure: '$failure' },
          ...{ count: { $sum: 1 }, firstId: { $min: '$_id' }, lastId: { $max: '$_id' } },
        })
        .sort({ count: -1, lastId: -1 })
        .limit(limit)
        .replaceRoot({ $mergeObjects: ['$_id', '$$ROOT'] })
        .project({ _id: 0 })
        .readConcern(LATEST),

    detached: (journal) => find({ _id: withPrefix(`${journal}.`) }),

    // Each page begins at a new lane, so a long backlog is not read.
    lanes: async (belowId = endOfPrefix('')) => {
      const oldest = new Map<string, string>();
      for (let after = ''; ;) {
        const query = executions
          .find({ lane: { $gt: after } }, { lane: 1 })
          .sort(BY_LANE)
          .limit(LANE_PAGE);
        const rows = await query.readConcern(LATEST).lean();
        for (const { _id, lane } of rows) if (!oldest.has(lane!)) oldest.set(lane!, _id);
        if (rows.length < LANE_PAGE) return [...oldest].flatMap(([lane, id]) => (id < belowId ? [lane] : []));
        after = rows.at(-1)!.lane!;
      }
    },

    queued: async (lane, except, limit, afterId = '') => {
      const query = executions
        .find({ lane, _id: { $nin: except, $gt: afterId } }, { seq: 1, key: 1, start: 1 })
        .sort(BY_LANE)
        .hint(BY_LANE);
      const rows = await query.limit(limit).batchSize(limit).readConcern(LATEST).lean<ExecutionDoc[]>();
      return rows.map(({ _id, seq, key, start }) => ({ id: _id, seq, key, start: start.value() }));
    },

    length: (lane, limit) => executions.countDocuments({ lane }, { limit, hint: BY_LANE }).readConcern(LATEST),

    withKeys: async (keys, limit) => {
      const query = executions
        .find({ key: { $in: keys } }, { key: 1, seq: 1, lane: 1 })
        .sort(BY_KEY)
        .hint(BY_KEY);
      const rows = await query.limit(limit).batchSize(limit).readConcern(LATEST).lean();
      return rows.map(({ _id, key, seq, lane }) => ({ id: _id, key: key!, seq, lane }));
    },

    move: async (ids, from, to) => {
      await executions.updateMany(
        { _id: { $in: ids }, lane: from, seq: 0 },
        { lane: to },
        { ...MAY_BE_LOST, hint: '_id_' },
      );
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
