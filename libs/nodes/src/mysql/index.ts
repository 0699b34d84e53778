import { type Choice, collection, flag, locator, type NodeType, type Outside, shownWhen } from '@millrace/node-kit';
import {
  ON_TABLES,
  operationProperties,
  readProperties,
  sharedOptions,
  type SqlParameters,
  valueListProperties,
} from '../sql/parameters.ts';
import { queryProblems } from '../sql/query.ts';
import { runSql } from '../sql/run.ts';
import { mySqlCredential } from './credential.ts';
import { databaseOn } from './database.ts';
import { dialect } from './writes.ts';

function names(outside: Outside, show: string): Promise<Choice[]> {
  return outside.withClient(mySqlCredential, async (pool) => {
    const [rows] = await pool.query({ sql: show, rowsAsArray: true });
    return (rows as unknown as [string][]).map(([name]) => ({ name, value: name }));
  });
}

export const mySql: NodeType<SqlParameters> = {
  description: {
    name: 'n8n-nodes-base.mySql',
    displayName: 'MySQL',
    description: 'Reads and writes rows, or runs a query whose expressions are bound as values.',
    version: [2, 2.1, 2.2, 2.3, 2.4, 2.5],
    properties: [
      ...operationProperties,
      ...shownWhen(ON_TABLES, [locator('table', 'Table')]),
      ...readProperties,
      ...valueListProperties,
      collection('options', 'Options', [
        ...sharedOptions,
        flag('selectDistinct', 'Select distinct rows'),
        { ...flag('decimalNumbers', 'Decimals as numbers'), noDataExpression: true },
      ]),
    ],
  },
  credentials: [mySqlCredential],
  traits: ({ query }) => ({ effect: true, credentials: ['mySql'], problems: query && queryProblems(query, dialect) }),
  pickLists: {
    table: (outside) => names(outside, 'SHOW TABLES'),
    columns: (outside, { table }) => names(outside, `SHOW COLUMNS FROM ${dialect.quote(table)}`),
  },
  run: (context) =>
    runSql(context, (use) =>
      context.withClient(mySqlCredential, (pool) => use(databaseOn(pool, context.typed.options))),
    ),
};
