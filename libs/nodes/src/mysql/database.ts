import { type Json, type JsonObject, parseJson } from '@millrace/node-kit';
import type { FieldPacket, Pool, PoolConnection, QueryError } from 'mysql2/promise';
import { exactNumber, type SqlParameters } from '../sql/parameters.ts';
import { changesSession, type Database, Refused, type Session } from '../sql/run.ts';
import type { Statement } from '../sql/statement.ts';
import { dialect, writeStatement } from './writes.ts';

type Options = SqlParameters['options'];

const JSON_TYPE = 245;
const DECIMAL = 246;

export function databaseOn(pool: Pool, options: Options): Database {
  async function session<T>(work: (session: Session) => Promise<T>, inTransaction: boolean): Promise<T> {
    const connection = await pool.getConnection();
    let isSpent = false;
    const query = (statement: Statement): Promise<JsonObject[] | undefined> => {
      isSpent ||= changesSession(statement);
      return rowsOf(connection, statement, options);
    };
    try {
      if (inTransaction) await connection.beginTransaction();
      const result = await work({ query, write: async (batch) => void (await query(writeStatement(batch))) });
      if (inTransaction) await connection.commit();
      return result;
    } catch (error) {
      const { sqlState, fatal, message } = error as QueryError;
      const isRefused = Boolean(sqlState) && !fatal && !sqlState!.startsWith('08');
      if (!isRefused) isSpent = true;
      else if (inTransaction) await connection.rollback().catch(() => (isSpent = true));
      throw isRefused ? new Refused(message) : error;
    } finally {
      if (isSpent) connection.destroy();
      else connection.release();
    }
  }
  return { dialect, session };
}

async function rowsOf(
  connection: PoolConnection,
  { text, values }: Statement,
  options: Options,
): Promise<JsonObject[] | undefined> {
  const bound = values.map((value) =>
    typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as string),
  );
  const [result, fields] = await (values.length > 0 ? connection.execute(text, bound) : connection.query(text));
  if (!Array.isArray(result)) return undefined;
  // Several statements give a result and a list of fields for each.
  const isSeveral = !fields || fields.some((each) => !each || Array.isArray(each));
  const results = (isSeveral ? result : [result]) as unknown[];
  const fieldLists = (isSeveral ? fields : [fields]) as unknown as FieldPacket[][];
  if (!results.some(Array.isArray)) return undefined;
  return results.flatMap((rows, at) =>
    Array.isArray(rows) ? rows.map((row: JsonObject) => jsonOf(row, fieldLists[at]!, options)) : [],
  );
}

function jsonOf(row: JsonObject, fields: FieldPacket[], { decimalNumbers }: Options): JsonObject {
  const valueOf = (value: unknown, type: number | undefined): Json => {
    if (Buffer.isBuffer(value)) return value.toJSON();
    if (typeof value !== 'string') return value as Json;
    if (type === JSON_TYPE) return parseJson(value);
    return type === DECIMAL && decimalNumbers ? exactNumber(value) : value;
  };
  return Object.fromEntries(fields.map(({ name, columnType }) => [name, valueOf(row[name], columnType)]));
}
