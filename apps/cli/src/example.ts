import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { EXAMPLE_DIRECTORY } from './installation.ts';

export interface Example {
  directory: string;
  markLoaded(): void;
}

/**
 * The example, if the store at this path is new. Call it before the store is made.
 * A marker stays until the example is in, so a start that died half-way is still a first start.
 */
export function exampleFor(store: string): Example | undefined {
  const marker = `${store}.example-due`;
  if (!existsSync(store)) writeFileSync(marker, '', { flush: true });
  return existsSync(marker) ? { directory: EXAMPLE_DIRECTORY, markLoaded: () => rmSync(marker) } : undefined;
}
