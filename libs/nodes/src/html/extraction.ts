import {
  choice,
  collection,
  describeValue,
  fieldNames,
  fileOf,
  type Files,
  flag,
  type Item,
  type Json,
  type JsonObject,
  NodeError,
  onFirstUse,
  type Property,
  readField,
  requiredText,
  rows,
  setOwn,
  shownWhen,
  text,
} from '@millrace/node-kit';
import type { CheerioAPI } from 'cheerio';
import { LRUCache } from 'lru-cache';
import { decode } from '../files/text.ts';
import { loadPage } from './page.ts';

const htmlToText = onFirstUse(() => import('html-to-text'));

type Selection = ReturnType<CheerioAPI>;

interface Extraction {
  key: string;
  cssSelector: string;
  returnValue: 'text' | 'html' | 'attribute' | 'value';
  attribute?: string;
  skipSelectors?: string;
  returnArray: boolean;
}

export interface ExtractionParameters {
  sourceData: 'json' | 'binary';
  dataPropertyName: string;
  extractionValues: { values?: Extraction[] };
  options: { trimValues?: boolean; cleanUpText?: boolean };
}

/** By the selectors that they skip. Making one costs far more than using it. */
const layouts = new LRUCache<string, (html: string) => string>({ max: 100 });

export const extractionProperties: Property[] = [
  choice('sourceData', 'Source', { json: 'A Field', binary: 'A File' }),
  requiredText('dataPropertyName', 'Field or File', 'data'),
  rows('extractionValues', 'Values', 'values', [
    text('key', 'Output Field'),
    text('cssSelector', 'CSS Selector'),
    choice('returnValue', 'Take', ['text', 'html', 'attribute', 'value']),
    ...shownWhen({ returnValue: ['attribute'] }, [text('attribute', 'Attribute')]),
    ...shownWhen({ returnValue: ['text'] }, [text('skipSelectors', 'Selectors to Skip')]),
    flag('returnArray', 'All Matches'),
  ]),
  collection('options', 'Options', [flag('trimValues', 'Trim', true), flag('cleanUpText', 'Remove Line Breaks')]),
];

/** An item for each page that the item holds. With `isLaidOut`, text is the first match's content as a plain-text page. */
export async function extractFromHtml(
  item: Item,
  parameters: ExtractionParameters,
  files: Files,
  isLaidOut: boolean,
): Promise<Item[]> {
  const { compile } = await htmlToText();
  const { trimValues = true, cleanUpText } = parameters.options;

  const read = (
    found: Selection,
    { returnValue, attribute = '', skipSelectors }: Extraction,
  ): string | string[] | null | undefined => {
    if (returnValue === 'html') return found.html() || undefined;
    if (returnValue === 'attribute') return found.attr(attribute);
    if (returnValue === 'value') return found.val();
    if (!isLaidOut) return found.text() || undefined;
    const key = skipSelectors ?? '';
    if (!layouts.has(key))
      layouts.set(key, compile({ selectors: fieldNames(key).map((selector) => ({ selector, format: 'skip' })) }));
    return layouts.get(key)!(found.html() ?? '');
  };
  const valueOf = (found: Selection, extraction: Extraction): Json | undefined => {
    const value = read(found, extraction);
    if (typeof value !== 'string') return value;
    if (cleanUpText)
      return value
        .trim()
        .replace(/[\r\n]/g, '')
        .replace(/\s+/g, ' ');
    return trimValues ? value.trim() : value;
  };

  const items: Item[] = [];
  for (const page of await pagesOf(item, parameters, files)) {
    const $ = await loadPage(page);
    const json: JsonObject = {};
    for (const extraction of parameters.extractionValues.values ?? []) {
      const found = $.root().find(extraction.cssSelector);
      const value = extraction.returnArray
        ? found.toArray().map((element) => valueOf($(element), extraction) ?? null)
        : valueOf(found, extraction);
      if (value !== undefined) setOwn(json, extraction.key, value);
    }
    items.push({ json });
  }
  return items;
}

async function pagesOf(
  item: Item,
  { sourceData, dataPropertyName: name }: ExtractionParameters,
  files: Files,
): Promise<string[]> {
  if (sourceData === 'binary') return [await decode(await files.read(fileOf(item, name)), {})];
  return [readField(item.json, name)].flat().map((page) => {
    if (typeof page === 'string') return page;
    throw new NodeError(`The field "${name}" must be HTML text, but is ${describeValue(page)}`, {
      parameter: 'dataPropertyName',
    });
  });
}
