import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { type Config, type Settings, toConfig, variableOf } from '@millrace/config';
import type { Held } from './lifetime.ts';

const SQLITE_BUSY = 5;
/** Long enough for the system to clear away an owner that was just killed. */
const LOCK_WAIT_MS = 500;
const KEY_FILES = { apiKey: 'api-key', encryptionKey: 'encryption-key' };

export class DataFolder {
  readonly #path: string;

  constructor(private readonly settings: Settings) {
    this.#path = resolve(settings.dataDir);
    try {
      mkdirSync(this.#path, { recursive: true, mode: 0o700 });
      accessSync(this.#path, constants.W_OK);
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new Error(`Cannot write to the folder ${this.#path} (${code}). Check ${variableOf('dataDir')}`, { cause });
    }
  }

  file(...names: string[]): string {
    return join(this.#path, ...names);
  }

  /** SQLite's lock is the system's file lock, which ends with its process however that ends. */
  lock(held: Held): void {
    const lock = held.use(new DatabaseSync(this.file('lock'), { timeout: LOCK_WAIT_MS }));
    try {
      lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    } catch (cause) {
      if ((cause as { errcode?: number }).errcode !== SQLITE_BUSY) throw cause;
      const advice = `Stop it, or set ${variableOf('dataDir')} to another folder`;
      throw new Error(`Another Millrace is running on ${this.#path}. ${advice}`, { cause });
    }
  }

  /** The settings, with a key kept in this folder for each one that is unset. */
  config(): Config {
    return toConfig({ ...this.settings, apiKey: this.#key('apiKey') }, this.#key('encryptionKey'));
  }

  /** Tells where the key is and never the key, since output ends up in logs. */
  apiKeySource(): string {
    return this.settings.apiKey ? variableOf('apiKey') : this.file(KEY_FILES.apiKey);
  }

  #key(name: keyof typeof KEY_FILES): string {
    if (this.settings[name]) return this.settings[name];
    const file = this.file(KEY_FILES[name]);
    if (!existsSync(file)) writeOnce(file, `${randomBytes(32).toString('hex')}\n`);
    const key = readFileSync(file, 'utf8').trim();
    if (!key) throw new Error(`${file} is empty. Put the key back, or set ${variableOf(name)}`);
    return key;
  }
}

/** The file appears whole or not at all, and the first writer wins. */
function writeOnce(file: string, text: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
