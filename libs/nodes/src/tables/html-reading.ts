import { NodeError } from '@millrace/node-kit';
import { loadPage } from '../html/page.ts';
import { type Cell, checkCellCount, type ReadOptions, type Row, typedCell } from './sheet.ts';

const WIDEST_SPAN = 1000;

/** The page's first table. A cell that spans others is read at its top left. */
export async function htmlSheet(html: string, { rawData }: ReadOptions): Promise<Row[]> {
  const $ = await loadPage(html);
  const table = $('table').first();
  if (table.length === 0) throw new NodeError('The HTML file has no table');
  table.find('br').replaceWith('\n');
  const lines = table.children().children('tr').toArray();
  /** For each column, the first row in which it is free again. */
  const freeFrom: number[] = [];
  return lines.flatMap((line, index) => {
    const cells = new Map<number, Cell>();
    let column = 0;
    for (const element of $(line).children('td, th')) {
      while ((freeFrom[column] ?? 0) > index) column++;
      const text = $(element).text().trim();
      if (text !== '') cells.set(column, rawData ? text : typedCell(text));
      const end = column + Math.min(Number(element.attribs.colspan) || 1, WIDEST_SPAN);
      checkCellCount(lines.length, end);
      while (column < end) freeFrom[column++] = index + (Number(element.attribs.rowspan) || 1);
    }
    return cells.size > 0 ? [{ index, cells }] : [];
  });
}
