// V8 lets about 64 MB of spent buffers pile up before it collects any, since streaming makes little other garbage.
// A collection of the young generation alone frees them, and costs about a millisecond.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const COLLECT_EVERY_BYTES = 8 * 1024 * 1024;

let collect: NodeJS.GCFunction | undefined;
let passed = 0;

function collector(): NodeJS.GCFunction {
  setFlagsFromString('--expose-gc');
  const gc = runInNewContext('gc') as NodeJS.GCFunction;
  setFlagsFromString('--no-expose-gc');
  return gc;
}

/** Call when buffers of so many bytes are no longer needed. */
export function noteSpent(bytes: number, type: 'minor' | 'major' = 'minor'): void {
  if ((passed += bytes) < COLLECT_EVERY_BYTES) return;
  passed = 0;
  (collect ??= collector())({ type });
}

/** The same pieces. Those that have passed are freed soon. */
export async function* freeingSpent(pieces: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  for await (const piece of pieces) {
    yield piece;
    noteSpent(piece.length);
  }
}
