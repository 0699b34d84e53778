import type { Imported } from './parsing.ts';

/** The format's schema is large, so it is fetched when the first text is pasted or imported. */
export async function readImport(text: string): Promise<Imported> {
  const { parseWorkflow } = await import('./parsing.ts').catch(() => {
    throw new Error('Nothing can be pasted or imported until the server can be reached');
  });
  return parseWorkflow(text);
}
