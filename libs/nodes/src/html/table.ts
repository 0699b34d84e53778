import { collection, flag, type Item, type Json, type Property, readField, text, toText } from '@millrace/node-kit';
import { checkCellCount } from '../tables/sheet.ts';
import { escapeMarkup } from './escape.ts';

export type TableOptions = Partial<Record<'capitalize' | 'customStyling' | 'allowMarkup', boolean>> &
  Partial<Record<'caption' | 'tableAttributes' | 'headerAttributes' | 'rowAttributes' | 'cellAttributes', string>>;

const CELL = 'padding:8px 16px 8px 0; border-bottom:1px solid #ddd';
const STYLES = {
  table: 'border-collapse:collapse; font-family:sans-serif',
  thead: `${CELL}; text-align:left`,
  td: CELL,
  tr: '',
};

export const tableOptions: Property = collection('options', 'Options', [
  flag('capitalize', 'Capitalize Headers'),
  flag('customStyling', 'Leave Out the Default Styles'),
  flag('allowMarkup', 'Do Not Escape the Cells'),
  text('caption', 'Caption'),
  text('tableAttributes', 'Attributes of the Table'),
  text('headerAttributes', 'Attributes of the Header'),
  text('rowAttributes', 'Attributes of a Row'),
  text('cellAttributes', 'Attributes of a Cell'),
]);

/** The attributes of a row and its cells come from that item's options, and all else from the first item's. */
export function htmlTable(items: Item[], optionsOf: (index: number) => TableOptions): string {
  const { capitalize, customStyling, allowMarkup, caption, tableAttributes, headerAttributes } = optionsOf(0);
  const written = (value: string): string => (allowMarkup ? value : escapeMarkup(value));
  const element = (name: keyof typeof STYLES, attributes: string | undefined, content: string): string => {
    const style = !customStyling && STYLES[name] ? ` style="${STYLES[name]}"` : '';
    return `<${name}${style}${attributes ? ` ${attributes}` : ''}>${content}</${name}>`;
  };
  const cell = (value: Json | undefined): string =>
    typeof value === 'boolean'
      ? `<input type="checkbox" ${value ? 'checked="checked"' : ''}/>`
      : written(toText(value));

  const keys = [...new Set(items.flatMap(({ json }) => Object.keys(json)))];
  checkCellCount(items.length, keys.length);
  const titles = keys.map((key) => `<th>${written(capitalize ? capitalized(key) : key)}</th>`);
  const rows = items.map(({ json }, index) => {
    const { rowAttributes, cellAttributes } = optionsOf(index);
    return element(
      'tr',
      rowAttributes,
      keys.map((key) => element('td', cellAttributes, cell(readField(json, key, false)))).join(''),
    );
  });
  const head = element('thead', headerAttributes, `<tr>${titles.join('')}</tr>`);
  return element(
    'table',
    tableAttributes,
    `${caption ? `<caption>${written(caption)}</caption>` : ''}${head}<tbody>${rows.join('')}</tbody>`,
  );
}

function capitalized(key: string): string {
  return key
    .split('_')
    .filter(Boolean)
    .map((word) => word[0]!.toUpperCase() + word.slice(1))
    .join(' ');
}
