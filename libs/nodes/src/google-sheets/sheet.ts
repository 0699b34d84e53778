import {
  allPages,
  type Choice,
  type Json,
  type Locator,
  locator,
  NodeError,
  pathSegment,
  type Property,
} from '@millrace/node-kit';
import type { Google } from '../google/api.ts';

export interface SheetParameters {
  authentication: string;
  documentId: string;
  sheetName: Locator;
}

export interface Rendering {
  valueRenderOption?: string;
  dateTimeRenderOption?: string;
}

/** Rows and columns count from 1. */
export interface Cells {
  row: number;
  column: number;
  values: Json[];
}

interface Tab {
  sheetId: number;
  title: string;
  gridProperties?: { columnCount?: number };
}

export const sheetProperties: Property[] = [
  locator('documentId', 'Document'),
  { ...locator('sheetName', 'Sheet'), modes: ['name', 'list', 'id', 'url'] },
];

function pathOf(document: string): string {
  return `/v4/spreadsheets/${pathSegment(/\/d\/([\w-]+)/.exec(document)?.[1] ?? document.trim(), 'documentId')}`;
}

export function lettersOf(column: number): string {
  return column === 0 ? '' : lettersOf(Math.floor((column - 1) / 26)) + String.fromCodePoint(65 + ((column - 1) % 26));
}

export async function tabsOf(google: Google, document: string): Promise<Tab[]> {
  const query = { fields: 'sheets.properties' };
  const { sheets } = await google.call<{ sheets: { properties: Tab }[] }>('GET', 'sheets', pathOf(document), { query });
  return sheets.map(({ properties }) => properties);
}

export function documentsOf(google: Google): Promise<Choice[]> {
  const q = "mimeType = 'application/vnd.google-apps.spreadsheet' and trashed = false";
  return allPages(async (pageToken) => {
    const query = {
      q,
      pageToken,
      pageSize: 1000,
      orderBy: 'modifiedTime desc',
      supportsAllDrives: true,
      includeItemsFromAllDrives: true,
    };
    const page = await google.call<{ files: { id: string; name: string }[]; nextPageToken?: string }>(
      'GET',
      'www',
      '/drive/v3/files',
      { query },
    );
    return { entries: page.files.map(({ id, name }) => ({ name, value: id })), next: page.nextPageToken };
  }, 5000);
}

/** One tab of a document. */
export class Sheet {
  readonly #name: string;

  private constructor(
    private readonly google: Google,
    private readonly path: string,
    private readonly tab: Tab,
  ) {
    this.#name = `'${tab.title.replaceAll("'", "''")}'`;
  }

  static async open(google: Google, { documentId, sheetName: { mode, value } }: SheetParameters): Promise<Sheet> {
    const tabs = await tabsOf(google, documentId);
    const id = /(?:^|gid=)(\d+)(?:$|[#&])/.exec(value.trim())?.[1];
    const tab = tabs.find(({ title, sheetId }) => (mode === 'name' ? title === value : String(sheetId) === id));
    if (tab) return new Sheet(google, pathOf(documentId), tab);
    const description = `Its sheets are: ${tabs.map(({ title }) => title).join(', ')}.`;
    throw new NodeError(`The document has no sheet "${value}"`, { parameter: 'sheetName', description });
  }

  /** Rows end at their last value. Without a range, it is the whole sheet. */
  async read(range?: string, rendering?: Rendering): Promise<Json[][]> {
    const query = {
      valueRenderOption: rendering?.valueRenderOption ?? 'UNFORMATTED_VALUE',
      dateTimeRenderOption: rendering?.dateTimeRenderOption ?? 'FORMATTED_STRING',
    };
    return (
      (await this.google.call<{ values?: Json[][] }>('GET', 'sheets', this.#valuesPath(range), { query })).values ?? []
    );
  }

  /** Google finds the end of the table below that row, so executions that append at once keep each other's rows. */
  async append(rows: Json[][], from: number, valueInputOption: string): Promise<void> {
    const query = { valueInputOption, insertDataOption: 'INSERT_ROWS' };
    await this.google.call('POST', 'sheets', `${this.#valuesPath(`${from}:${from}`)}:append`, {
      query,
      json: { values: rows },
    });
  }

  /** A null leaves its cell as it is. */
  async write(cells: Cells[], valueInputOption: string): Promise<void> {
    const data = cells.map(({ row, column, values }) => ({
      range: `${this.#name}!${lettersOf(column)}${row}`,
      values: [values],
    }));
    await this.google.call('POST', 'sheets', `${this.path}/values:batchUpdate`, { json: { valueInputOption, data } });
  }

  /** A write past the grid's last column is refused. */
  async widen(columns: number): Promise<void> {
    const length = columns - (this.tab.gridProperties?.columnCount ?? Infinity);
    if (length <= 0) return;
    const requests = [{ appendDimension: { sheetId: this.tab.sheetId, dimension: 'COLUMNS', length } }];
    await this.google.call('POST', 'sheets', `${this.path}:batchUpdate`, { json: { requests } });
  }

  #valuesPath(range: string | undefined): string {
    return `${this.path}/values/${encodeURIComponent(range ? `${this.#name}!${range}` : this.#name)}`;
  }
}
