import type { JsonObject } from '@millrace/node-kit';
import type { CustomTypesConfig, DatabaseError, Pool, PoolClient, QueryResult } from 'pg';
import type { SqlParameters } from '../sql/parameters.ts';
import { changesSession, type Database, Refused, type Session } from '../sql/run.ts';
import type { Statement } from '../sql/statement.ts';
import { parsersFor } from './values.ts';
import { dialect, write } from './writes.ts';

const INDETERMINATE_TYPE = '42P18';
/** The classes of error that are about the connection or the server, and not about a statement. */
const SERVER_FAULT = /^(?:08|53|57|58|XX)/;

const parsers = new Map<boolean, CustomTypesConfig>();

/** The work must be done again, as one of its statements has changed. */
class Amended extends Error {}

export async function databaseOn(pool: Pool, { largeNumbersOutput }: SqlParameters['options']): Promise<Database> {
  const asNumbers = largeNumbersOutput === 'numbers';
  if (!parsers.has(asNumbers)) parsers.set(asNumbers, parsersFor((await import('pg')).types.getTypeParser, asNumbers));
  const types = parsers.get(asNumbers)!;
  /** A quoted text is text wherever nothing says otherwise, as in `concat`. A bound one must be told so. */
  const amendments = new Map<string, string>();

  async function session<T>(work: (session: Session) => Promise<T>, inTransaction: boolean): Promise<T> {
    const client = await pool.connect();
    let isSpent = false;
    let hasRun = false;
    const query = async (statement: Statement): Promise<JsonObject[] | undefined> => {
      isSpent ||= changesSession(statement);
      const text = amendments.get(statement.text) ?? statement.text;
      try {
        return await rowsOf(client, { ...statement, text }, types);
      } catch (error) {
        const amended = (inTransaction || !hasRun) && amend(text, error as DatabaseError);
        if (!amended) throw error;
        amendments.set(statement.text, amended);
        throw new Amended();
      } finally {
        hasRun = true;
      }
    };
    try {
      if (inTransaction) await client.query('BEGIN');
      const result = await work({ query, write: (batch) => write(batch, query) });
      if (inTransaction) await client.query('COMMIT');
      return result;
    } catch (thrown) {
      const error = refusalOf(thrown as DatabaseError);
      if (!(error instanceof Refused || error instanceof Amended)) isSpent = true;
      else if (inTransaction) await client.query('ROLLBACK').catch(() => (isSpent = true));
      if (!(error instanceof Amended)) throw error;
    } finally {
      client.release(isSpent);
    }
    return session(work, inTransaction);
  }
  return { dialect, session };
}

async function rowsOf(
  client: PoolClient,
  statement: Statement,
  types: CustomTypesConfig,
): Promise<JsonObject[] | undefined> {
  const results = [await client.query({ ...statement, types })].flat() as QueryResult<JsonObject>[];
  const withRows = results.filter(({ command, rows }) => rows.length > 0 || command === 'SELECT');
  return withRows.length > 0 ? withRows.flatMap(({ rows }) => rows) : undefined;
}

function amend(text: string, { code, message }: DatabaseError): string | undefined {
  const position = code === INDETERMINATE_TYPE && /\$(\d+)/.exec(message)?.[1];
  const amended = position && text.replace(new RegExp(String.raw`\$${position}(?!\d|::text)`), '$&::text');
  return amended && amended !== text ? amended : undefined;
}

function refusalOf(error: DatabaseError): Error {
  const { severity, code = '', message, detail, hint } = error;
  if (!severity || SERVER_FAULT.test(code)) return error;
  return new Refused(message, { description: [detail, hint].filter(Boolean).join(' ') || undefined });
}
