import { setImmediate } from 'node:timers/promises';
import { type JsonObject, messageOf, NodeError } from '@millrace/node-kit';
import type { PdfOptions } from './description.ts';

type Piece = { str: string; transform: number[] } | { type: string };

export async function readPdf(
  content: Buffer,
  { joinPages = true, maxPages = 0, password }: PdfOptions,
): Promise<JsonObject> {
  const { getDocument, version } = await (await import('unpdf')).getResolvedPDFJS();
  const task = getDocument({ data: new Uint8Array(content), password, verbosity: 0 });
  try {
    const document = await task.promise;
    const pages: string[] = [];
    while (pages.length < Math.min(document.numPages, maxPages > 0 ? maxPages : Infinity)) {
      const page = await document.getPage(pages.length + 1);
      pages.push(textOf((await page.getTextContent()).items));
      page.cleanup();
      // The parser never waits for I/O, so a long document would keep the worker from its other steps.
      await setImmediate();
    }
    const info = JSON.parse(JSON.stringify((await document.getMetadata()).info)) as JsonObject;
    return {
      numpages: document.numPages,
      numrender: document.numPages,
      info,
      text: joinPages ? pages.join('\n\n') : pages,
      version,
    };
  } catch (error) {
    throw new NodeError(`The file cannot be read as PDF: ${messageOf(error)}`);
  } finally {
    await task.destroy();
  }
}

/** A new line starts wherever the text moves up or down. */
function textOf(pieces: Piece[]): string {
  let text = '';
  let height: number | undefined;
  for (const piece of pieces) {
    if (!('str' in piece)) continue;
    text += height === undefined || height === piece.transform[5] ? piece.str : `\n${piece.str}`;
    height = piece.transform[5];
  }
  return text;
}
