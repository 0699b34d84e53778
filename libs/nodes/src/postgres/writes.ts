import { type JsonObject, toText } from '@millrace/node-kit';
import { Refused } from '../sql/run.ts';
import { type Dialect, quotedWith, statement, type Statement } from '../sql/statement.ts';
import { outputOf } from '../sql/table-statements.ts';
import { valueAt, type Write } from '../sql/writes.ts';

type Query = (statement: Statement) => Promise<JsonObject[] | undefined>;
/** By column. */
type Types = Map<string, string>;

const POSITION = 'millrace position';
const quote = (name: string): string => quotedWith('"', name);

export const dialect: Dialect = {
  name: 'postgres',
  quote,
  placeholder: (position) => `$${position}`,
  literal(value, _before, bind) {
    if (typeof value === 'boolean') return `${bind(value)}::boolean`;
    if (typeof value !== 'number') return bind(value);
    return `${bind(value)}::${!Number.isSafeInteger(value) ? 'numeric' : Math.abs(value) < 2 ** 31 ? 'integer' : 'bigint'}`;
  },
};

async function typesOf({ table, columns }: Write, query: Query): Promise<Types> {
  const text =
    'SELECT attname, format_type(atttypid, -1) FROM pg_attribute WHERE attrelid = $1::regclass AND NOT attisdropped';
  const rows = (await query({ text, values: [table] }))!;
  const types = new Map(rows.map((row) => [row.attname as string, row.format_type as string]));
  const missing = columns.find((column) => !types.has(column));
  if (missing !== undefined) throw new Refused(`The column "${missing}" of the table ${table} does not exist`);
  return types;
}

/** Gives each write's rows. */
export async function write(batch: Write[], query: Query): Promise<JsonObject[][]> {
  const first = batch[0]!;
  const isUpdate = first.parameters.operation === 'update';
  // Only the column's type tells whether a list is to be an array or JSON.
  const needsTypes = isUpdate || batch.some(({ values }) => values.some(Array.isArray));
  const types = needsTypes ? await typesOf(first, query) : undefined;
  const rows = (await query(isUpdate ? updateOf(batch, types!) : insertOf(batch, types))) ?? [];
  if (!isUpdate) return rows.length === batch.length ? rows.map((row) => [row]) : pairSkipped(batch, rows);
  const results = batch.map((): JsonObject[] => []);
  for (const { [POSITION]: position, ...row } of rows) results[position as number]!.push(row);
  return results;
}

/** Rows come back in the order of their writes, without those that were skipped. Their values tell which is which. */
function pairSkipped(batch: Write[], rows: JsonObject[]): JsonObject[][] {
  const likeness = (write: Write, row: JsonObject): number =>
    write.columns.filter((column) => column in row && toText(row[column]) === toText(valueAt(write, column))).length;
  const results = batch.map((): JsonObject[] => []);
  let next = 0;
  for (const [at, row] of rows.entries()) {
    const scores = batch.slice(next, batch.length - (rows.length - at) + 1).map((write) => likeness(write, row));
    next += scores.indexOf(Math.max(...scores));
    results[next++] = [row];
  }
  return results;
}

function encoded(value: unknown, type = ''): unknown {
  return Array.isArray(value) && !type.endsWith('[]') ? JSON.stringify(value) : value;
}

function insertOf(batch: Write[], types: Types | undefined): Statement {
  const { table, columns, keys, parameters } = batch[0]!;
  const others = columns.filter((column) => !keys.includes(column));
  const changes = (others.length > 0 ? others : keys).map((column) => `${quote(column)} = EXCLUDED.${quote(column)}`);
  const skip = parameters.options.skipOnConflict ? ' ON CONFLICT DO NOTHING' : '';
  const conflict =
    keys.length > 0 ? ` ON CONFLICT (${keys.map(quote).join(', ')}) DO UPDATE SET ${changes.join(', ')}` : skip;
  return statement(dialect, (bind) => {
    const rows = batch.map(
      ({ values }) => `(${values.map((value, at) => bind(encoded(value, types?.get(columns[at]!)))).join(', ')})`,
    );
    const content =
      columns.length > 0 ? `(${columns.map(quote).join(', ')}) VALUES ${rows.join(', ')}` : 'DEFAULT VALUES';
    return `INSERT INTO ${table} ${content}${conflict} RETURNING ${outputOf(parameters, dialect)}`;
  });
}

function updateOf(batch: Write[], types: Types): Statement {
  const { table, columns, keys, parameters } = batch[0]!;
  const changes = columns
    .filter((column) => !keys.includes(column))
    .map((column) => `${quote(column)} = v.${quote(column)}`);
  const matches = keys.map((column) => `t.${quote(column)} = v.${quote(column)}`);
  return statement(dialect, (bind) => {
    const typed = (value: unknown, at: number): string => {
      const type = types.get(columns[at]!)!;
      return `${bind(encoded(value, type))}::${type}`;
    };
    const rows = batch.map(({ values }, position) => `(${position}, ${values.map(typed).join(', ')})`);
    return (
      `UPDATE ${table} AS t SET ${changes.join(', ')} ` +
      `FROM (VALUES ${rows.join(', ')}) AS v (${[POSITION, ...columns].map(quote).join(', ')}) ` +
      `WHERE ${matches.join(' AND ')} RETURNING v.${quote(POSITION)}, ${outputOf(parameters, dialect, 't.')}`
    );
  });
}
