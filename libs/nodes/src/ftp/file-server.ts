import type { Readable, Writable } from 'node:stream';

export type Entry = {
  /** As `ls -l` writes it. */
  type: '-' | 'd' | 'l';
  name: string;
  size: number;
  modifyTime: string | null;
};

/** What FTP and SFTP both offer. */
export interface FileServer {
  list(folder: string): Promise<Entry[]>;
  download(path: string, into: Writable): Promise<unknown>;
  upload(path: string, content: Readable): Promise<unknown>;
  rename(from: string, to: string): Promise<unknown>;
  removeFile(path: string): Promise<unknown>;
  removeFolder(path: string): Promise<unknown>;
  makeFolder(path: string): Promise<unknown>;
}

export const IDLE_LIMIT_MS = 30_000;

/** Lends the server to one task at a time. */
export interface Turns {
  take<T>(task: (server: FileServer) => Promise<T>): Promise<T>;
  close(): void;
}
