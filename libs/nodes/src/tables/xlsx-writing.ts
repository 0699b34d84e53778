import { NodeError } from '@millrace/node-kit';
import { makeZip } from '../files/zip.ts';
import { escapeMarkup } from '../html/escape.ts';
import type { Cell } from './sheet.ts';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = 'application/vnd.openxmlformats';
const LIMITS = { rows: 1_048_576, columns: 16_384, characters: 32_767 };
const SHEET_NAME = /^[^\\/?*[\]:\p{Cc}]{1,31}$/u;
/** What XML cannot hold, and text that looks like the escape for it. */
const UNWRITABLE = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF]|_(?=x[\dA-F]{4}_)/giu;

/** A workbook of one sheet. Text is always stored as text, so nothing in it is a formula. */
export function xlsxOf(table: (Cell | null)[][], sheetName: string): Promise<Uint8Array> {
  if (!SHEET_NAME.test(sheetName)) {
    throw new NodeError("A sheet's name has 1 to 31 characters, and none of \\ / ? * [ ] :", {
      parameter: 'options.sheetName',
    });
  }
  if (table.length > LIMITS.rows || (table[0]?.length ?? 0) > LIMITS.columns) {
    throw new NodeError(`A sheet holds at most ${LIMITS.rows} rows and ${LIMITS.columns} columns`);
  }
  const rows = table.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, `${letters(column)}${row + 1}`)).join('')}</row>`,
  );
  const parts = {
    '[Content_Types].xml':
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      `<Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>` +
      `<Override PartName="/xl/workbook.xml" ContentType="${TYPES}-officedocument.spreadsheetml.sheet.main+xml"/>` +
      `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPES}-officedocument.spreadsheetml.worksheet+xml"/></Types>`,
    '_rels/.rels': relation('officeDocument', 'xl/workbook.xml'),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="${escapeMarkup(sheetName)}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relation('worksheet', 'worksheets/sheet1.xml'),
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><sheetData>${rows.join('')}</sheetData></worksheet>`,
  };
  return makeZip(
    new Map(
      Object.entries(parts).map(([path, xml]) => [path, Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>\n${xml}`)]),
    ),
  );
}

function relation(type: string, target: string): string {
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${RELATIONS}/${type}" Target="${target}"/></Relationships>`;
}

function letters(column: number): string {
  return (column < 26 ? '' : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

function cellXml(cell: Cell | null, place: string): string {
  if (cell === null) return '';
  if (typeof cell !== 'string')
    return `<c r="${place}" t="${typeof cell === 'number' ? 'n' : 'b'}"><v>${Number(cell)}</v></c>`;
  if (cell.length > LIMITS.characters)
    throw new NodeError(`The cell ${place} has more than ${LIMITS.characters} characters`);
  const text = cell.replace(
    UNWRITABLE,
    (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
  return `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${escapeMarkup(text)}</t></is></c>`;
}
