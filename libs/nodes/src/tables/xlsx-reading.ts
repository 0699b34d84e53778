import { posix } from 'node:path';
import { messageOf, NodeError } from '@millrace/node-kit';
import { format, isDateFormat } from 'numfmt';
import { SaxesParser } from 'saxes';
import { openZip } from '../files/zip.ts';
import { columnIndex } from './records.ts';
import { type Cell, numberOrText, type ReadOptions, type Row } from './sheet.ts';

type Attributes = Record<string, string | undefined>;

/** Gets an element's name without its prefix, its attributes, its own text, and its parent's name, as it closes. */
type Visit = (name: string, attributes: Attributes, text: string, parent: string | undefined) => void;
type Walk = (path: string | undefined, visit: Visit) => Promise<void>;
type Warn = (message: string) => void;
type DateText = (style: number, serial: number) => string | undefined;

const MAX_DEPTH = 100;
const DAYS_BEFORE_1904 = 1462;
const REFERENCE = /^([A-Z]{1,3})\d+$/;

/** The date formats that a workbook names by number alone. */
const BUILT_IN_DATES: Record<string, string> = {
  14: 'm/d/yy',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'm/d/yy h:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
};

export async function xlsxSheet(content: Buffer, { sheetName, rawData }: ReadOptions, warn: Warn): Promise<Row[]> {
  const walk = walker(await openZip(content));
  const sheets = new Map<string, string | undefined>();
  let epoch = 0;
  await walk('xl/workbook.xml', (name, attributes) => {
    if (name === 'sheet')
      sheets.set(attributes.name ?? '', Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
    if (name === 'workbookPr' && ['1', 'true'].includes(attributes.date1904 ?? '')) epoch = DAYS_BEFORE_1904;
  });
  const paths = new Map<string | undefined, string>();
  await walk('xl/_rels/workbook.xml.rels', (_name, { Id, Type = '', Target = '' }) => {
    if (Id) for (const key of [Id, posix.basename(Type)]) paths.set(key, posix.resolve('/xl', Target).slice(1));
  });
  const path = paths.get(sheetName ? sheets.get(sheetName) : sheets.values().next().value);
  if (!path) {
    const message = `The workbook has no sheet "${sheetName ?? ''}". Its sheets are: ${[...sheets.keys()].join(', ')}`;
    throw new NodeError(message, { parameter: 'options.sheetName' });
  }
  if (!sheetName && sheets.size > 1) {
    warn(`Only the first of the sheets ${[...sheets.keys()].join(', ')} is read: set the option "sheetName"`);
  }
  const strings = await sharedStrings(walk, paths.get('sharedStrings'));
  const patterns = await dateFormats(walk, paths.get('styles'));
  const dateText: DateText = (style, serial) => patterns[style] && format(patterns[style], serial + epoch);
  const rows = await rowsOf(walk, path, strings, dateText, warn);
  if (rawData !== false) return rows;
  return rows.map(({ index, cells, shown }) => ({
    index,
    cells: new Map(Array.from(cells, ([column, cell]) => [column, shown?.(column) ?? cell])),
  }));
}

function valueOf(type: string, text: string, strings: string[]): Cell | undefined {
  if (type === 's') return strings[Number(text)];
  if (type === 'b') return text === '1' || text === 'true';
  if (type === 'n') return text === '' ? undefined : numberOrText(text);
  return type === 'e' ? undefined : unescaped(text);
}

async function rowsOf(walk: Walk, path: string, strings: string[], dateText: DateText, warn: Warn): Promise<Row[]> {
  const rows: Row[] = [];
  let row = { cells: new Map<number, Cell>(), styles: new Map<number, number>() };
  let [index, column] = [-1, -1];
  let content: string | undefined;
  const errors: string[] = [];
  await walk(path, (name, { r: place = '', s: style, t: type = 'n' }, text, parent) => {
    if (name === 'v' || (name === 't' && parent !== 'rPh')) content = (content ?? '') + text;
    else if (name === 'c') {
      const letters = REFERENCE.exec(place)?.[1];
      column = letters ? columnIndex(letters) : column + 1;
      const value = content === undefined ? undefined : valueOf(type, content, strings);
      if (type === 'e') errors.push(`${place} (${content})`);
      if (value !== undefined) row.cells.set(column, value);
      if (typeof value === 'number' && style) row.styles.set(column, Number(style));
      content = undefined;
    } else if (name === 'row') {
      index = Math.max(Number(place) - 1 || 0, index + 1);
      const { cells, styles } = row;
      const shown: Row['shown'] = (at) =>
        styles.has(at) ? dateText(styles.get(at)!, cells.get(at) as number) : undefined;
      if (cells.size > 0) rows.push({ index, cells, shown });
      [row, column] = [{ cells: new Map(), styles: new Map() }, -1];
    }
  });
  if (errors.length > 0) warn(`${errors.length} cells hold an error and are left out. The first is ${errors[0]}`);
  return rows;
}

async function sharedStrings(walk: Walk, path?: string): Promise<string[]> {
  const strings: string[] = [];
  let content = '';
  await walk(path, (name, _attributes, text, parent) => {
    if (name === 't' && parent !== 'rPh') content += text;
    if (name !== 'si') return;
    strings.push(unescaped(content));
    content = '';
  });
  return strings;
}

/** For each cell style, its format if that shows a date. */
async function dateFormats(walk: Walk, path?: string): Promise<(string | undefined)[]> {
  const patterns = new Map(Object.entries(BUILT_IN_DATES));
  const styles: string[] = [];
  await walk(path, (name, { numFmtId = '0', formatCode = '' }, _text, parent) => {
    if (name === 'numFmt' && parent === 'numFmts') patterns.set(numFmtId, formatCode);
    if (name === 'xf' && parent === 'cellXfs') styles.push(numFmtId);
  });
  return styles
    .map((id) => patterns.get(id))
    .map((pattern) => (pattern && isDateFormat(pattern) ? pattern : undefined));
}

function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

function walker(parts: Map<string, () => Promise<Buffer>>): Walk {
  return async (path, visit) => {
    if (path === undefined) return;
    const read = parts.get(path);
    if (!read) throw new NodeError(`The file is not an XLSX workbook: it has no part "${path}"`);
    const xml = (await read()).toString();
    const parser = new SaxesParser({ fileName: path });
    const open: string[] = [];
    let text = '';
    parser.on('opentag', ({ name }) => {
      if (open.push(name.slice(name.indexOf(':') + 1)) > MAX_DEPTH) parser.fail('the elements are nested too deeply');
      text = '';
    });
    parser.on('text', (more) => (text += more));
    parser.on('cdata', (more) => (text += more));
    parser.on('closetag', ({ attributes }) => visit(open.pop()!, attributes as Attributes, text, open.at(-1)));
    try {
      parser.write(xml).close();
    } catch (error) {
      throw new NodeError(`The workbook is damaged at ${messageOf(error)}`);
    }
  };
}
