import { type Json, onFirstUse, parseJson } from '@millrace/node-kit';
import type { ParserOptions } from 'xml2js';

export const xml2js = onFirstUse(() => import('xml2js'));

/** Entities that the document itself defines are never expanded: using one is an error. */
export async function parseXml(text: string, options: ParserOptions): Promise<Json> {
  const { parseStringPromise } = await xml2js();
  const parsed: unknown = await parseStringPromise(text, options);
  try {
    // By way of JSON text, so that the limit on nesting holds for XML too.
    return parseJson(JSON.stringify(parsed));
  } catch {
    throw new SyntaxError('Its elements are nested too deeply');
  }
}
