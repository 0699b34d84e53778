import { type Disk, type DiskEntry, NodeError } from '@millrace/node-kit';

export interface Walk {
  /** How many entries may be met before the walk fails. */
  most: number;
  /** `depth` is 0 for the entries of the first folder. */
  enters(folder: DiskEntry, depth: number): boolean;
  skips?(entry: DiskEntry): boolean;
}

const identityOf = ({ stats }: DiskEntry): string => `${stats.dev}:${stats.ino}`;

/** The files and folders below `root`, level by level. No link is followed into a folder that it is in. */
export async function walk(disk: Disk, root: DiskEntry, way: Walk): Promise<DiskEntry[]> {
  const found: DiskEntry[] = [];
  const folders = [{ path: root.path, above: [identityOf(root)] }];
  for (const { path, above } of folders) {
    for (const entry of await disk.list(path)) {
      if (!(entry.stats.isFile() || entry.stats.isDirectory()) || way.skips?.(entry)) continue;
      if (found.push(entry) > way.most)
        throw new NodeError(`"${root.path}" holds more than ${way.most} files and folders`);
      if (entry.stats.isDirectory() && !above.includes(identityOf(entry)) && way.enters(entry, above.length - 1)) {
        folders.push({ path: entry.path, above: [...above, identityOf(entry)] });
      }
    }
  }
  return found;
}
