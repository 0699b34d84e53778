import { isObject, type Item, type Json, type JsonObject, type Link, type NodeContext } from '@millrace/node-kit';
import { type Routine, runSandboxed } from '../sandboxed/index.ts';
import type { Entry } from './entries.ts';
import type { MergeParameters } from './parameters.ts';

/** Each row gets a column of this prefix and its input's number, which carries its link through the query. */
const LINK = '__link';

const QUERY: Routine = {
  library: 'alasql/dist/alasql.min.js',
  source: `({ tables, query, values }) => {
    const parsed = library.parse(query);
    // Anything but a plain SELECT may leave tables or options behind.
    if (parsed.statements.some((each) => !(each instanceof library.yy.Select) || each.into)) forgetLibrary();
    delete library.databases.inputs;
    const database = new library.Database('inputs');
    tables.forEach((rows, input) => {
      database.exec('CREATE TABLE input' + (input + 1));
      database.tables['input' + (input + 1)].data = rows.map((row, item) => ({ ...row, ['${LINK}' + input]: item }));
    });
    for (const select of parsed.statements) {
      // More columns would change what a grouping, a union or DISTINCT gives.
      if (!select.columns || !select.from || select.distinct || select.group || select.modifier) continue;
      if (select.union || select.unionall || select.except || select.intersect) continue;
      if (/"aggregatorid"/.test(JSON.stringify(select.columns))) continue;
      for (const { table, tableid = table?.tableid, as } of [...select.from, ...(select.joins ?? [])]) {
        const input = /^input(\\d+)$/.exec(tableid)?.[1];
        if (input) select.columns.push(new library.yy.Column({ tableid: as ?? tableid, columnid: '${LINK}' + (input - 1) }));
      }
    }
    const result = parsed.compile(database.databaseid)(values);
    // Of several statements, those that change a table give a count, which is no row.
    return (parsed.statements.length > 1 ? result.filter(Array.isArray) : result) ?? [];
  }`,
};

export async function combineBySql(
  inputs: Entry[][],
  { query = '', options = {} }: MergeParameters,
  context: NodeContext<unknown>,
): Promise<Item[]> {
  const tables = inputs.map((entries) => entries.map(({ json }) => json));
  const resultOf = await runSandboxed(context, QUERY, [{ tables, query, values: valuesOf(options.queryParameters) }]);
  const rows = [resultOf(0)].flat(2).map((row) => (isObject(row) ? row : { value: row as Json }));
  if (rows.length > 0) return rows.map(itemOf);
  const whenEmpty = options.emptyQueryResult ?? (context.version >= 3.2 ? 'empty' : 'success');
  if (whenEmpty === 'empty') return [];
  return [{ json: { success: true }, pairedItem: inputs.flat().map((entry) => entry.pairedItem) }];
}

function valuesOf(given: unknown = ''): Json[] {
  if (typeof given !== 'string') return [given].flat() as Json[];
  const parts = given === '' ? [] : given.split(',').map((part) => part.trim());
  return parts.map((part) => (String(Number(part)) === part ? Number(part) : part));
}

function itemOf(row: JsonObject): Item {
  const fields: [string, Json][] = [];
  const pairedItem: Link[] = [];
  for (const [key, value] of Object.entries(row)) {
    if (!key.startsWith(LINK)) fields.push([key, value]);
    else if (typeof value === 'number') pairedItem.push({ input: Number(key.slice(LINK.length)), item: value });
  }
  return { json: Object.fromEntries(fields), pairedItem };
}
