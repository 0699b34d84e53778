// However many items there are, a batch costs one reading and at most three writes: headings, changes and new rows.

import {
  attempt,
  type Json,
  type NodeContext,
  NodeError,
  type Outcome,
  outcomesOf,
  type Task,
  toText,
} from '@millrace/node-kit';
import { cellOf } from './cells.ts';
import type { Parameters } from './description.ts';
import type { Cells, Sheet } from './sheet.ts';
import { columnReader, missingColumn, readTable, type Table } from './table.ts';

/** From this version, a column that the editor saw must still be there. */
const SCHEMA_VERSION = 4.4;

interface Change {
  /** By column. */
  cells: Map<string, Json>;
  /** The value in the column to match on. */
  key: string;
  output: Outcome;
}

const isAutomatic = ({ columns }: Parameters): boolean => columns.mappingMode === 'autoMapInputData';

export async function write(
  sheet: Sheet,
  tasks: Task<Parameters>[],
  context: NodeContext<Parameters>,
): Promise<Outcome[]> {
  const { parameters } = tasks[0]!;
  const { operation, columns, options } = parameters;
  const { headerRow = 1, firstDataRow = headerRow + 1 } = options.locationDefine?.values ?? {};
  const range = operation === 'append' ? `${headerRow}:${headerRow}` : undefined;
  const table = await readTable(sheet, { range, headerRow, firstDataRow: Math.max(firstDataRow, headerRow + 1) });
  const matching = operation === 'append' ? undefined : columns.matchingColumns?.[0];
  if (operation !== 'append' && !matching)
    throw new NodeError('Choose the column to match on', { parameter: 'columns' });
  if (
    context.version >= SCHEMA_VERSION &&
    !isAutomatic(parameters) &&
    table.columns.length > 0 &&
    operation !== 'update'
  ) {
    const gone = columns.schema?.find(({ id }) => id !== 'row_number' && !table.columns.includes(id));
    if (gone) throw missingColumn(gone.id, table.columns);
  }

  const format = options.cellFormat ?? 'USER_ENTERED';
  const changes = tasks.map((task) => attempt(() => changeOf(task, table, matching, context.typed, format)));
  const send = async (good: Change[]): Promise<Outcome[]> => {
    const names = [...new Set(good.flatMap(({ cells }) => [...cells.keys()]))];
    const added = names.filter((name) => !table.columns.includes(name));
    const all = [...table.columns, ...added];
    const { updates, appended } = place(good, { ...table, columns: all }, matching, operation !== 'update');
    if (updates.length === 0 && appended.length === 0)
      return good.map(({ output }) => (isAutomatic(parameters) ? output : []));
    if (added.length > 0) {
      await sheet.widen(all.length);
      await sheet.write([{ row: headerRow, column: table.columns.length + 1, values: added }], 'RAW');
    }
    if (updates.length > 0) await sheet.write(updates, format);
    // From the last row that is known, so that a gap above it is not taken for the table's end.
    const from = table.rows.at(-1)?.number ?? headerRow;
    if (appended.length > 0)
      await sheet.append(
        appended.map((row) => row.map((cell) => cell ?? '')),
        from,
        format,
      );
    return good.map(({ output }) => output);
  };
  return outcomesOf(changes, send, context.onError === 'stopWorkflow');
}

function changeOf(
  { item, parameters }: Task<Parameters>,
  table: Table,
  matching: string | undefined,
  typed: Parameters,
  format: string,
): Change {
  const isAuto = isAutomatic(parameters);
  const fields = isAuto ? item.json : (parameters.columns.value ?? {});
  if (!isAuto && Object.keys(fields).length === 0)
    throw new NodeError('Give a value for at least one column', { parameter: 'columns' });
  const key = matching === undefined ? '' : toText(Object.hasOwn(fields, matching) ? fields[matching] : '');
  if (parameters.operation === 'update' && key === '')
    throw new NodeError(`The item has no value for "${matching}", the column to match on`);

  const extra = isAuto ? (parameters.options.handlingExtraData ?? 'insertInNewColumn') : 'error';
  const cells = new Map<string, Json>();
  for (const [name, value] of Object.entries(fields)) {
    if (!table.columns.includes(name)) {
      if (name === 'row_number' || (table.columns.length > 0 && extra === 'ignoreIt')) continue;
      if (table.columns.length > 0 && extra === 'error') throw missingColumn(name, table.columns);
    }
    cells.set(name, cellOf(value, isAuto ? undefined : typed.columns.value?.[name], format));
  }
  return { cells, key, output: isAuto ? item : { json: JSON.parse(JSON.stringify(fields)) as typeof fields } };
}

/** An item that matches one earlier in the batch changes the row that that one adds. */
function place(
  changes: Change[],
  table: Table,
  matching: string | undefined,
  mayAppend: boolean,
): { updates: Cells[]; appended: Json[][] } {
  const keyOf = matching === undefined ? undefined : columnReader(table, matching);
  const existing = new Map(keyOf && table.rows.map((row) => [keyOf(row), row.number] as const).reverse());
  const updates: Cells[] = [];
  const appended: Json[][] = [];
  const added = new Map<string, Json[]>();
  for (const { cells, key } of changes) {
    const values = table.columns.map((name) => cells.get(name) ?? null);
    const [row, earlier] = key === '' ? [] : ([existing.get(key), added.get(key)] as const);
    if (row)
      updates.push({
        row,
        column: 1,
        values: values.map((value, at) => (table.columns[at] === matching ? null : value)),
      });
    else if (earlier) for (const [at, value] of values.entries()) earlier[at] = value ?? earlier[at]!;
    else if (mayAppend) {
      appended.push(values);
      added.set(key, values);
    }
  }
  return { updates, appended };
}
