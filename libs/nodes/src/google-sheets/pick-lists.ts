import type { Outside, PickList } from '@millrace/node-kit';
import type { Google } from '../google/api.ts';
import { documentsOf, Sheet, type SheetParameters, tabsOf } from './sheet.ts';
import { readTable } from './table.ts';

export function pickListsFor(
  googleOf: (outside: Outside, parameters: SheetParameters) => Google,
): Record<string, PickList<SheetParameters>> {
  return {
    documentId: (outside, parameters) => documentsOf(googleOf(outside, parameters)),
    sheetName: async (outside, parameters) =>
      (await tabsOf(googleOf(outside, parameters), parameters.documentId)).map(({ title, sheetId }) => ({
        name: title,
        value: String(sheetId),
      })),
    async columns(outside, parameters) {
      const { columns } = await readTable(await Sheet.open(googleOf(outside, parameters), parameters), {
        range: '1:20',
      });
      return columns.filter(Boolean).map((name) => ({ name, value: name }));
    },
  };
}
