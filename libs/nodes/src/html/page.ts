import { NodeError } from '@millrace/node-kit';
import type { CheerioAPI } from 'cheerio';

const MAX_DEPTH = 1000;

/** Parsers and converters take quadratic time, or overflow the stack, on deep nesting. */
export async function checkNesting(html: string): Promise<void> {
  const { Parser } = await import('htmlparser2');
  let depth = 0;
  const onopentagname = (): void => {
    if (++depth > MAX_DEPTH) throw new NodeError(`The HTML is nested more than ${MAX_DEPTH} levels deep`);
  };
  new Parser({ onopentagname, onclosetag: () => void depth-- }).end(html);
}

export async function loadPage(html: string): Promise<CheerioAPI> {
  await checkNesting(html);
  return (await import('cheerio')).load(html);
}
