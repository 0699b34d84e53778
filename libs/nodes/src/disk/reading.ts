import { basename, relative } from 'node:path';
import { type BinaryFile, type Disk, type DiskEntry, mimeTypeOf, type NodeContext } from '@millrace/node-kit';
import { alternativesOf, hasWildcard, matchesName, matchesPath } from './pattern.ts';
import { walk } from './walk.ts';

const MAX_ENTRIES = 100_000;

export async function readFile({ disk, files }: NodeContext<unknown>, path: string): Promise<BinaryFile> {
  const fileName = basename(path);
  const file = await files.write(disk.read(path), { fileName, mimeType: mimeTypeOf(fileName) ?? 'text/plain' });
  if (!fileName.includes('.')) delete file.fileExtension;
  return file;
}

export async function readMatching(context: NodeContext<unknown>, selector: string): Promise<BinaryFile[]> {
  const paths = new Set<string>();
  for (const pattern of alternativesOf(selector)) {
    for (const { path, stats } of await matching(context.disk, pattern)) if (stats.isFile()) paths.add(path);
  }
  const read: BinaryFile[] = [];
  for (const path of paths) read.push(await readFile(context, path));
  return read;
}

/** The search begins in the last folder before a wildcard, which workflows must be allowed to see. */
async function matching(disk: Disk, pattern: string): Promise<DiskEntry[]> {
  const segments = pattern.split('/');
  const first = segments.findIndex(hasWildcard);
  const root = await disk.entry(first === -1 ? pattern : [...segments.slice(0, first), '.'].join('/'));
  if (!root || first === -1) return root ? [root] : [];
  if (!root.stats.isDirectory()) return [];

  const rest = segments.slice(first).filter(Boolean);
  const anyDepthFrom = rest.includes('**') ? rest.indexOf('**') : Infinity;
  const dotted = rest.filter((segment) => segment.startsWith('.'));
  const entries = await walk(disk, root, {
    most: MAX_ENTRIES,
    enters: ({ path }, depth) =>
      depth >= anyDepthFrom || (depth < rest.length - 1 && matchesName(rest[depth]!, basename(path))),
    // As in a shell, a hidden name is found only by a pattern that begins with its dot.
    skips: ({ path }) => basename(path).startsWith('.') && !dotted.some((each) => matchesName(each, basename(path))),
  });
  return entries.filter(({ path }) => matchesPath(rest.join('/'), relative(root.path, path)));
}
