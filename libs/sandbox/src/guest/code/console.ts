import { serialise } from '@millrace/expressions/guest';

const MOST_LINES = 1000;
export const MOST_CHARACTERS = 100_000;
const WRITERS = ['log', 'info', 'warn', 'error', 'debug', 'trace', 'dir', 'table', 'group', 'groupCollapsed'];

let lines: string[] = [];
let room = MOST_CHARACTERS;

/** The other methods of V8's own console do nothing. */
export function installConsole(): void {
  for (const name of WRITERS) Reflect.set(console, name, write);
}

/** What was written since the last call. */
export function takeLogs(): string[] {
  const taken = lines;
  lines = [];
  room = MOST_CHARACTERS;
  return taken;
}

export function write(...values: unknown[]): void {
  if (room <= 0) return;
  const line = values.map(show).join(' ');
  const isLast = line.length >= room || lines.length === MOST_LINES - 1;
  lines.push(isLast ? `${line.slice(0, room)} … (the rest of the output is left out)` : line);
  room = isLast ? 0 : room - line.length;
}

function show(value: unknown): string {
  // oxlint-disable-next-line no-base-to-string -- no plain object gets here
  if (typeof value !== 'object' || value instanceof Error) return String(value);
  try {
    return serialise(value instanceof Map || value instanceof Set ? [...value] : value) ?? 'undefined';
  } catch {
    return '[an object that contains itself]';
  }
}
