// A node run's items go to the server in one transaction, and its writes in statements of many rows. When the server
// refuses that and the node continues on errors, halves are tried, down to the items that are at fault.

import {
  actInBatches,
  attempt,
  type JsonObject,
  type NodeContext,
  NodeError,
  type Outcome,
  outcomesOf,
  type Outputs,
  type Task,
} from '@millrace/node-kit';
import type { SqlParameters } from './parameters.ts';
import { statementsOf } from './query.ts';
import type { Dialect, Statement } from './statement.ts';
import { deleteOf, selectOf } from './table-statements.ts';
import { batchesOf, type Write, writeOf } from './writes.ts';

/** The server has refused a statement, so nothing of its transaction is stored. */
export class Refused extends NodeError {}

export interface Session {
  /** Gives no list for a statement that has no rows by nature. */
  query(statement: Statement): Promise<JsonObject[] | undefined>;
  /** One statement for all. Gives each write's rows, when the server returns any. */
  write(batch: Write[]): Promise<JsonObject[][] | undefined>;
}

export interface Database {
  dialect: Dialect;
  /** Runs `work` on one connection. It may be run again after a rollback. */
  session<T>(work: (session: Session) => Promise<T>, inTransaction: boolean): Promise<T>;
}

type Unit = Write | Statement[];
type Rows = JsonObject[] | undefined;

/** Up to a statement's first word. */
const OPENING = String.raw`(?:^|;)(?:\s|(?:--|#).*\n|/\*(?:[^*]|\*(?!/))*\*/)*`;
/** A query that has transactions of its own, or cannot run inside one. */
const OWN_TRANSACTION = new RegExp(String.raw`${OPENING}(?:BEGIN|START|COMMIT|VACUUM|CALL)\b|\bCONCURRENTLY\b`, 'i');
const CHANGES_SESSION = new RegExp(
  String.raw`(?:^|;|\*/|\n)\s*(?:BEGIN|START|USE|LOCK|LISTEN|PREPARE|CREATE\s+TEMP)|${OPENING}SET\b|set_config|advisory_lock|GET_LOCK`,
  'i',
);

export async function runSql(
  context: NodeContext<SqlParameters>,
  withDatabase: (use: (database: Database) => Promise<Outcome[]>) => Promise<Outcome[]>,
): Promise<Outputs> {
  const { operation, options } = context.typed;
  const allOrNone = context.onError === 'stopWorkflow' || options.queryBatching === 'transaction';
  const isAlone = options.queryBatching === 'independently';
  let succeeded: number | undefined;

  const result = await actInBatches(context, isAlone ? 1 : Infinity, (tasks) =>
    withDatabase(async (database) => {
      const units = tasks.map((task) => attempt(() => unitOf(task, database.dialect)));
      const indexOf = new Map(units.map((unit, at) => [unit, tasks[at]!.index]));
      const inHalves = async (some: Unit[]): Promise<Outcome[]> => [
        ...(await outcomesOf(some.slice(0, some.length >> 1), send, false)),
        ...(await outcomesOf(some.slice(some.length >> 1), send, false)),
      ];
      const send = async (some: Unit[]): Promise<Outcome[]> => {
        const mayBeSplit = !allOrNone && some.length > 1;
        // No rollback would undo the earlier items, so each needs an outcome of its own.
        if (mayBeSplit && hasOwnTransaction(some)) return inHalves(some);
        try {
          const results = await perform(database, some);
          return results.map((rows, at) => {
            if (rows) return rows.map((json) => ({ json }));
            succeeded ??= indexOf.get(some[at]!);
            return options.queryBatching && options.queryBatching !== 'single' ? { json: { success: true } } : [];
          });
        } catch (error) {
          if (error instanceof Refused && mayBeSplit) return inHalves(some);
          throw error;
        }
      };
      return outcomesOf(units, send, allOrNone);
    }),
  );
  const isSilent = result.outputs[0]!.length === 0 && succeeded !== undefined && operation !== 'select';
  return isSilent ? { ...result, outputs: [[{ json: { success: true }, pairedItem: succeeded }]] } : result;
}

function unitOf(task: Task<SqlParameters>, dialect: Dialect): Unit {
  const { parameters } = task;
  switch (parameters.operation) {
    case 'executeQuery':
      return statementsOf(parameters.query!, parameters.options.queryReplacement, dialect);
    case 'select':
      return [selectOf(parameters, dialect)];
    case 'deleteTable':
      return [deleteOf(parameters, dialect)];
    default:
      return writeOf(task, dialect);
  }
}

function hasOwnTransaction([first]: Unit[]): boolean {
  return Array.isArray(first) && first.some(({ text }) => OWN_TRANSACTION.test(text));
}

function perform(database: Database, units: Unit[]): Promise<Rows[]> {
  if (!Array.isArray(units[0])) {
    const batches = batchesOf(units as Write[]);
    return database.session(async (session) => {
      const results: Rows[] = [];
      for (const batch of batches) {
        const returned = await session.write(batch);
        results.push(...batch.map((_, at) => (returned?.[at]?.length ? returned[at] : undefined)));
      }
      return results;
    }, batches.length > 1);
  }
  const queries = units as Statement[][];
  return database.session(
    async (session) => {
      const results: Rows[] = [];
      for (const statements of queries) {
        let rows: Rows;
        for (const statement of statements) {
          const more = await session.query(statement);
          if (more) rows = rows ? rows.concat(more) : more;
        }
        results.push(rows);
      }
      return results;
    },
    queries.flat().length > 1 && !hasOwnTransaction(units),
  );
}

/** A statement that leaves something behind in its connection, which the next user of the pool must not inherit. */
export function changesSession({ text }: Statement): boolean {
  return CHANGES_SESSION.test(text);
}
