import { NodeError, onFirstUse } from '@millrace/node-kit';
import type { CheerioAPI } from 'cheerio';

const htmlParser = onFirstUse(() => import('htmlparser2'));
const cheerio = onFirstUse(() => import('cheerio'));

const MAX_DEPTH = 1000;

/** Parsers and converters take quadratic time, or overflow the stack, on deep nesting. */
export async function checkNesting(html: string): Promise<void> {
  // Each level takes three characters at least.
  if (html.length <= 3 * MAX_DEPTH) return;
  const { Parser } = await htmlParser();
  let depth = 0;
  const onopentagname = (): void => {
    if (++depth > MAX_DEPTH) throw new NodeError(`The HTML is nested more than ${MAX_DEPTH} levels deep`);
  };
  new Parser({ onopentagname, onclosetag: () => void depth-- }).end(html);
}

export async function loadPage(html: string): Promise<CheerioAPI> {
  await checkNesting(html);
  return (await cheerio()).load(html);
}
