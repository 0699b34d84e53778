// A difference from the stored state is first noted in that state, and fires at a later look if it still stands. So a
// file that is growing fires nothing, and every orchestrator names a firing by the same stored time.

import type { FileEvent } from './description.ts';

const SETTLE_MS = 2000;
/** A file in a folder that was moved here has an old change time, which must not become its execution's. */
const FRESH_MS = 60_000;

export const FOLDER = 'folder';
const ABSENT = '';

export interface Sighting {
  /** `FOLDER`, or for a file `<birth>/<what a write changes>`. */
  stamp: string;
  changedAt: number;
}

export type State = {
  /** The stamp of each path that has settled. */
  known: Record<string, string>;
  noted: Record<string, { stamp: string; at: number; settlesAt: number }>;
};

export interface Change {
  path: string;
  at: number;
  /** What has happened; of several names, the first is the best. */
  names: FileEvent[];
}

export function compare(last: State, seen: Map<string, Sighting>, now: number): { changes: Change[]; state: State } {
  const known = new Map(Object.entries(last.known));
  const earlier = new Map(Object.entries(last.noted));
  const noted: typeof earlier = new Map();
  const changes: Change[] = [];
  for (const path of new Set([...known.keys(), ...seen.keys()])) {
    const before = known.get(path) ?? ABSENT;
    const { stamp, changedAt } = seen.get(path) ?? { stamp: ABSENT, changedAt: now };
    if (stamp === before) continue;
    const note = earlier.get(path);
    if (note?.stamp !== stamp) {
      const at = Math.abs(now - changedAt) < FRESH_MS ? changedAt : now;
      noted.set(path, { stamp, at, settlesAt: now + SETTLE_MS });
    } else if (now < note.settlesAt) noted.set(path, note);
    else {
      changes.push({ path, at: note.at, names: namesOf(before, stamp) });
      if (stamp === ABSENT) known.delete(path);
      else known.set(path, stamp);
    }
  }
  return { changes, state: { known: Object.fromEntries(known), noted: Object.fromEntries(noted) } };
}

function namesOf(before: string, after: string): FileEvent[] {
  if (after === ABSENT) return [before === FOLDER ? 'unlinkDir' : 'unlink'];
  if (after === FOLDER) return ['addDir'];
  if (before === ABSENT || before === FOLDER) return ['add'];
  // A file that has taken another's place between two looks is new too.
  return before.split('/')[0] === after.split('/')[0] ? ['change'] : ['change', 'add'];
}
