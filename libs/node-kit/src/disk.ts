import { constants, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, readdir, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { NodeError } from '@millrace/workflow';
import type { ByteStream } from './files.ts';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

const REASONS = new Map([
  ['ENOENT', 'it or its folder does not exist'],
  ['ENOTDIR', 'a part of the path is not a folder'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'Millrace has no permission'],
  ['ELOOP', 'it is a link that leads nowhere'],
  ['ENOSPC', 'the disk is full'],
  ['EROFS', 'the disk is read-only'],
]);

export interface DiskSettings {
  fileFolders: string[];
  dataDir: string;
  maxFileMb: number;
}

export interface DiskEntry {
  /** As it was reached, through any links. */
  path: string;
  /** Of what a link leads to. */
  stats: Stats;
  isLink: boolean;
}

class OutOfBounds extends NodeError {}

function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(join(folder, sep));
}

/** Without `..` and links, as far as it exists. So a refusal tells nothing of what lies outside. */
function realPathOf(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realPathOf(dirname(path)), basename(path)));
}

function explained(error: unknown, path: string): unknown {
  const reason = REASONS.get((error as NodeJS.ErrnoException).code ?? '');
  return reason ? new NodeError(`"${path}" cannot be used: ${reason}`) : error;
}

/** All that workflows see of the file system: the folders that the operator names, less the data folder. */
export class Disk {
  constructor(private readonly settings: DiskSettings) {}

  /** Where a path really leads. Throws `NodeError` when workflows may not go there. */
  async locate(path: string): Promise<string> {
    if (path.length > 4096 || path.includes('\0')) throw new NodeError('The path is too long, or holds a NUL');
    const { dataDir, fileFolders } = this.settings;
    const all = await Promise.all([path, dataDir, ...fileFolders].map((each) => realPathOf(resolve(each))));
    const [real, data, ...allowed] = all as [string, string, ...string[]];
    if (isWithin(data, real)) throw new OutOfBounds(`"${path}" leads into Millrace's data folder`);
    if (allowed.some((folder) => isWithin(folder, real))) return real;
    throw new OutOfBounds(`"${path}" leads outside the folders that MILLRACE_FILE_FOLDERS names`);
  }

  async *read(path: string): ByteStream {
    const { maxFileMb } = this.settings;
    await using file = await this.#open(path, O_RDONLY);
    const { size } = await file.stat();
    if (size > maxFileMb * 2 ** 20) throw new NodeError(`"${path}" is larger than ${maxFileMb} MiB`);
    // What is appended meanwhile is left out, so the limit holds.
    if (size > 0) yield* file.createReadStream({ end: size - 1 });
  }

  /** Resolves when the content would outlast a power cut, since a committed step never runs again. */
  async write(path: string, content: ByteStream, append = false): Promise<void> {
    await using file = await this.#open(path, O_WRONLY | O_CREAT | (append ? O_APPEND : 0));
    try {
      if (!append) await file.truncate();
      await writeFile(file, content);
      await file.datasync();
    } catch (error) {
      throw explained(error, path);
    }
  }

  /** None when nothing is there. */
  async entry(path: string): Promise<DiskEntry | undefined> {
    const stats = await statsOf(await this.locate(path), path);
    return stats && { path, stats, isLink: false };
  }

  /** By name, without what workflows may not see. */
  async list(folder: string): Promise<DiskEntry[]> {
    const real = await this.locate(folder);
    const names = await readdir(real).catch((error: unknown) => Promise.reject(explained(error, folder)));
    const found = names.sort().map(async (name): Promise<DiskEntry[]> => {
      const path = join(folder, name);
      const stats = await statsOf(join(real, name), path);
      if (!stats || stats.isFile()) return stats ? [{ path, stats, isLink: false }] : [];
      const target = await this.entry(path).catch((error: unknown) => {
        if (error instanceof OutOfBounds) return undefined;
        throw error;
      });
      return target ? [{ ...target, isLink: stats.isSymbolicLink() }] : [];
    });
    return (await Promise.all(found)).flat();
  }

  async #open(path: string, flags: number): Promise<FileHandle> {
    const real = await this.locate(path);
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const file = await open(real, flags | O_NOFOLLOW | O_NONBLOCK).catch((error: unknown) =>
      Promise.reject(explained(error, path)),
    );
    try {
      const [opened, checked] = await Promise.all([file.stat(), this.entry(path)]);
      if (!opened.isFile()) throw new NodeError(`"${path}" is not a file`);
      // A folder on the way may have been swapped for a link since it was checked.
      if (opened.dev === checked?.stats.dev && opened.ino === checked.stats.ino) return file;
      throw new NodeError(`"${path}" was replaced while it was being opened`);
    } catch (error) {
      await file.close();
      throw error;
    }
  }
}

function statsOf(real: string, path: string): Promise<Stats | undefined> {
  return lstat(real).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
    throw explained(error, path);
  });
}
