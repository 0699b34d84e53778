import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMessage } from 'node:util';
import { type Json, messageOf, parseJson } from '@millrace/workflow';
import type { z } from 'zod';

const LARGEST_FILE = 256 * 1024 * 1024;
const MOST_ISSUES = 5;
/** As it comes out of a chat or a forum. */
const FENCE = /^\s*```\w*\r?\n([^]*)```\s*$/;

function withReason<T>(path: string, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const { errno } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${path}: ${errno ? getSystemErrorMessage(errno) : messageOf(cause)}`, { cause });
  }
}

/** UTF-8, or UTF-16 with its mark, as Windows PowerShell saves it. */
export function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('It is not UTF-8 text. Save it as UTF-8', { cause });
  }
}

export function readBytes(path: string): Buffer {
  return withReason(path, () => {
    if (statSync(path).size > LARGEST_FILE) throw new Error('it is larger than 256 MiB');
    return readFileSync(path);
  });
}

export function readText(path: string): string {
  return decode(readBytes(path));
}

export function jsonIn(text: string): Json {
  if (text.trim() === '') throw new Error('It is empty');
  try {
    return parseJson(FENCE.exec(text)?.[1] ?? text);
  } catch (cause) {
    throw new Error(`It is not JSON: ${messageOf(cause)}`, { cause });
  }
}

/** Throws one line that says where the value breaks the schema. */
export function conforming<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const issues = error.issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Error(issues.join('; '));
}

/** Puts the file's name before what goes wrong in reading it. */
export function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw messageOf(cause).startsWith('Cannot read') ? cause : new Error(`${path}: ${messageOf(cause)}`, { cause });
  }
}

export function isFolder(path: string): boolean {
  return withReason(path, () => statSync(path)).isDirectory();
}

/** The files that are named, and those with fitting names in the folders. Hidden ones and `node_modules` are left out. */
export function filesAt(paths: string[], fits: (name: string) => boolean, depth = Infinity): string[] {
  const seen = new Set<string>();
  const walk = (folder: string, levels: number): string[] => {
    const real = realpathSync(folder);
    if (levels === 0 || seen.has(real)) return [];
    seen.add(real);
    const names = withReason(folder, () => readdirSync(folder)).filter(
      (name) => !name.startsWith('.') && name !== 'node_modules',
    );
    return names.sort().flatMap((name) => {
      const path = join(folder, name);
      return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? walk(path, levels - 1) : fits(name) ? path : [];
    });
  };
  return [...new Set(paths.flatMap((path) => (isFolder(path) ? walk(path, depth) : path)))];
}
