import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';

/** Debian puts servers here, which is not on an ordinary user's PATH. */
const SYSTEM_PROGRAMS = '/usr/sbin';

export interface Program {
  /** Its folder in the cache. */
  name: string;
  /** Where the executable lies in that folder. */
  executable: string;
  /** Package tools that can fetch it. The first one on PATH is used. */
  tools: string[];
  install(tool: string, folder: string): Promise<void>;
  /** It gives up root, and must still be able to read its own files. */
  dropsRoot?: boolean;
  /** A command of the same name on PATH is not this one. */
  isPrivate?: boolean;
  /** What to do by hand. */
  advice: string;
}

export const run = promisify(execFile);

export const isRoot = process.getuid?.() === 0;

function cacheFolder({ dropsRoot }: Program): string {
  if (dropsRoot && isRoot) return '/var/cache/millrace';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'millrace');
}

function onPath(command: string): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), SYSTEM_PROGRAMS];
  return folders.map((folder) => join(folder, command)).find(existsSync);
}

/** The executable, if it is on PATH or was fetched before. */
export function findProgram(program: Program): string | undefined {
  const { name, executable } = program;
  const installed = program.isPrivate ? undefined : onPath(basename(executable));
  return installed ?? [join(cacheFolder(program), name, executable)].find(existsSync);
}

export async function provideProgram(program: Program): Promise<string> {
  return findProgram(program) ?? fetchProgram(program);
}

/** From the cache, whatever is on PATH. */
export async function fetchProgram(program: Program): Promise<string> {
  const home = join(cacheFolder(program), program.name);
  const executable = join(home, program.executable);
  if (existsSync(executable)) return executable;
  const command = basename(executable);
  const tool = program.tools.map(onPath).find(Boolean);
  if (!tool) throw new Error(`${command} is not on PATH. ${program.advice}`);

  console.error(`Fetching ${command} into ${home}`);
  await mkdir(cacheFolder(program), { recursive: true });
  // A conda prefix cannot be moved, so a link marks the first whole installation.
  const draft = await mkdtemp(`${home}-`);
  try {
    if (program.dropsRoot) await chmod(draft, 0o755);
    await program.install(tool, join(draft, 'root'));
    await symlink(join(draft, 'root'), home);
  } catch (cause) {
    await rm(draft, { recursive: true, force: true });
    const reason = (cause as Error).message.trim().split('\n').at(-1);
    if (!existsSync(executable)) throw new Error(`Cannot fetch ${command} (${reason}). ${program.advice}`, { cause });
  }
  return executable;
}
