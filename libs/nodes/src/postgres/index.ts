import { type Choice, collection, flag, locator, type NodeType, type Outside, shownWhen } from '@millrace/node-kit';
import { onlySeconds } from '../sql/connection.ts';
import {
  ON_TABLES,
  operationProperties,
  readProperties,
  sharedOptions,
  type SqlParameters,
  valueListProperties,
  WRITES,
} from '../sql/parameters.ts';
import { queryProblems } from '../sql/query.ts';
import { runSql } from '../sql/run.ts';
import { postgresCredential } from './credential.ts';
import { databaseOn } from './database.ts';
import { dialect } from './writes.ts';

function names(outside: Outside, select: string, values: unknown[] = []): Promise<Choice[]> {
  return outside.withClient(postgresCredential, async (pool) => {
    const { rows } = await pool.query<[string]>({ text: select, values, rowMode: 'array' });
    return rows.map(([name]) => ({ name, value: name }));
  });
}

export const postgres: NodeType<SqlParameters> = {
  description: {
    name: 'n8n-nodes-base.postgres',
    displayName: 'Postgres',
    description: 'Reads and writes rows, or runs a query whose expressions are bound as values.',
    version: [2, 2.1, 2.2, 2.3, 2.4, 2.5, 2.6],
    properties: [
      ...operationProperties,
      ...shownWhen(ON_TABLES, [{ ...locator('schema', 'Schema'), default: 'public' }, locator('table', 'Table')]),
      ...readProperties,
      ...shownWhen({ deleteCommand: ['truncate'] }, [flag('restartSequences', 'Restart sequences')]),
      ...shownWhen({ '@version': [2, 2.1] }, valueListProperties),
      ...shownWhen({ operation: WRITES, '@version': [{ _cnd: { gte: 2.2 } }] }, [
        {
          name: 'columns',
          displayName: 'Columns',
          type: 'resourceMapper',
          default: { mappingMode: 'defineBelow', value: null },
          pickList: 'columns',
        },
      ]),
      collection('options', 'Options', [
        ...sharedOptions,
        flag('cascade', 'Also delete what depends on the table'),
        onlySeconds('delayClosingIdleConnection', 'Keep-alive delay', 0),
      ]),
    ],
  },
  credentials: [postgresCredential],
  traits: ({ query }) => ({
    effect: true,
    credentials: ['postgres'],
    problems: query && queryProblems(query, dialect),
  }),
  pickLists: {
    schema: (outside) => names(outside, "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' ORDER BY 1"),
    table: (outside, { schema }) =>
      names(outside, 'SELECT table_name FROM information_schema.tables WHERE table_schema = $1 ORDER BY 1', [schema]),
    columns: (outside, { schema, table }) =>
      names(
        outside,
        'SELECT column_name FROM information_schema.columns WHERE table_schema = $1 AND table_name = $2 ORDER BY ordinal_position',
        [schema, table],
      ),
  },
  run: (context) =>
    runSql(context, (use) =>
      context.withClient(postgresCredential, async (pool) => use(await databaseOn(pool, context.typed.options))),
    ),
};
