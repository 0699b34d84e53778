import { NodeError, type Task } from '@millrace/node-kit';
import type { SqlParameters } from './parameters.ts';
import type { Dialect } from './statement.ts';
import { outputOf, tableOf } from './table-statements.ts';

/** Both servers count a statement's values in 16 bits. MySQL's update binds two for each. */
const MOST_VALUES = 30_000;
const MOST_ROWS = 1000;

/** One row to insert, update or upsert. */
export interface Write {
  parameters: SqlParameters;
  /** Quoted. */
  table: string;
  columns: string[];
  values: unknown[];
  /** The columns to match on. */
  keys: string[];
  /** The same for rows that can share a statement. */
  shape: string;
}

function fieldsOf({ item, parameters }: Task<SqlParameters>): object {
  const { columns, dataMode, valuesToSend, columnToMatchOn, valueToMatchOn } = parameters;
  if ((columns?.mappingMode ?? dataMode) === 'autoMapInputData') return item.json;
  if (columns) return columns.value ?? {};
  return Object.fromEntries([
    ...(columnToMatchOn === undefined ? [] : [[columnToMatchOn, valueToMatchOn] as const]),
    ...(valuesToSend?.values ?? []).map(({ column, value }) => [column, value] as const),
  ]);
}

export function writeOf(task: Task<SqlParameters>, dialect: Dialect): Write {
  const { parameters } = task;
  const { operation, columnToMatchOn, options } = parameters;
  const fields: [string, unknown][] = Object.entries(fieldsOf(task));
  const columns = fields.map(([column]) => column);
  const values = fields.map(([, value]) => (value === '' && options.replaceEmptyStrings ? null : (value ?? null)));
  const keys = operation === 'insert' ? [] : (parameters.columns?.matchingColumns ?? [columnToMatchOn ?? '']);
  if (operation !== 'insert') {
    if (!keys[0]) throw new NodeError('Choose the column to match on');
    const missing = keys.find((key) => (values[columns.indexOf(key)] ?? null) === null);
    if (missing) throw new NodeError(`The item has no value for "${missing}", the column to match on`);
    if (operation === 'update' && columns.length === keys.length)
      throw new NodeError('The item has no value to update');
  }
  const table = tableOf(parameters, dialect);
  const shape = JSON.stringify([table, columns, keys, outputOf(parameters, dialect), options.skipOnConflict]);
  return { parameters, table, columns, values, keys, shape };
}

export function valueAt({ columns, values }: Write, column: string): unknown {
  return values[columns.indexOf(column)];
}

/** Neighbours that can share a statement. A second write to one row must see the first, so it starts the next. */
export function batchesOf(writes: Write[]): Write[][] {
  const batches: Write[][] = [];
  const matched = new Set<string>();
  for (const write of writes) {
    const batch = batches.at(-1);
    const key = write.keys.map((column) => String(valueAt(write, column)).toLowerCase()).join('\0');
    const room = Math.min(MOST_ROWS, MOST_VALUES / (write.columns.length * (write.keys.length + 1)));
    const fits = batch?.[0]!.shape === write.shape && batch.length + 1 <= room && write.columns.length > 0;
    if (fits && !matched.has(key)) batch.push(write);
    else {
      batches.push([write]);
      matched.clear();
    }
    if (write.keys.length > 0) matched.add(key);
  }
  return batches;
}
