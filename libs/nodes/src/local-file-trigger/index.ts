import {
  type Disk,
  type DiskEntry,
  type Look,
  messageOf,
  NodeError,
  type NodeType,
  type WatchContext,
} from '@millrace/node-kit';
import { alternativesOf, matchesPath } from '../disk/pattern.ts';
import { walk } from '../disk/walk.ts';
import { compare, FOLDER, type Sighting, type State } from './changes.ts';
import { description, type FileEvent, type Parameters } from './description.ts';

/** The state lists them all, in one document. */
const MAX_ENTRIES = 10_000;
const LEAST_INTERVAL_MS = 1000;
const INTERVAL_MS_PER_ENTRY = 1;

export const localFileTrigger: NodeType<Parameters> = {
  description,
  traits: (parameters) => ({ problems: problemsOf(parameters), paths: [parameters.path] }),
  trigger: { on: 'watch', look },
};

function problemsOf({ events, options }: Parameters): string[] {
  try {
    ignorerOf(options);
    return events?.length === 0 ? ['Choose at least one event'] : [];
  } catch (error) {
    return [messageOf(error)];
  }
}

async function look({ parameters, disk, since, now, state: stored }: WatchContext<Parameters>): Promise<Look> {
  const entries = await entriesOf(disk, parameters);
  const seen = new Map(entries.map((entry) => [entry.path, sightingOf(entry)]));
  const last = (stored as State | undefined) ?? firstState(seen, since, parameters);
  const { changes, state } = compare(last, seen, now);

  const wanted: FileEvent[] = parameters.events ?? ['change'];
  const firings = changes.flatMap(({ path, at, names }) => {
    const event = names.find((name) => wanted.includes(name));
    return event ? [{ at, key: `${event} ${path}`, items: [{ json: { event, path } }] }] : [];
  });
  return { firings, state, againAt: now + Math.max(LEAST_INTERVAL_MS, entries.length * INTERVAL_MS_PER_ENTRY) };
}

/** What was there on publishing is known. A watched file that was written since then has changed. */
function firstState(seen: Map<string, Sighting>, since: number, { triggerOn, options }: Parameters): State {
  const known = [...seen].flatMap(([path, { stamp, changedAt }]): [string, string][] => {
    if (changedAt < since) return options.ignoreInitial === false ? [] : [[path, stamp]];
    return triggerOn === 'file' ? [[path, 'unseen']] : [];
  });
  return { known: Object.fromEntries(known), noted: {} };
}

function sightingOf({ stats }: DiskEntry): Sighting {
  const { birthtimeMs, ctimeMs, mtimeMs, size } = stats;
  // A folder's change time moves with its entries.
  if (stats.isDirectory()) return { stamp: FOLDER, changedAt: Math.floor(birthtimeMs || ctimeMs) };
  return { stamp: `${birthtimeMs}/${mtimeMs}:${size}`, changedAt: Math.floor(ctimeMs) };
}

async function entriesOf(disk: Disk, { triggerOn, path, options }: Parameters): Promise<DiskEntry[]> {
  const { depth: deepest = -1, followSymlinks = true } = options;
  const root = await disk.entry(path);
  if (triggerOn === 'file') return root ? [root] : [];
  // Taking a folder that is not mounted for an empty one would fire for all its files, and again on its return.
  if (!root?.stats.isDirectory()) throw new NodeError(`There is no folder "${path}" to watch`);
  const isIgnored = ignorerOf(options);
  return walk(disk, root, {
    most: MAX_ENTRIES,
    enters: (_folder, depth) => deepest < 0 || depth < deepest,
    skips: (entry) => (entry.isLink && !followSymlinks) || isIgnored(entry.path),
  });
}

function ignorerOf({ ignored, ignoreMode }: Parameters['options']): (path: string) => boolean {
  if (!ignored) return () => false;
  if (ignoreMode === 'contain') return (path) => path.includes(ignored);
  const patterns = alternativesOf(ignored);
  return (path) => patterns.some((pattern) => matchesPath(pattern, path));
}
