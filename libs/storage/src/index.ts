import type { MongoFacts } from './mongo/examination.ts';
import { Storage } from './storage.ts';

export type { StreamingBlobs } from './blob-store.ts';
export type { FirstEvent } from './event-keys.ts';
export type { MongoFacts };
export * from './ports.ts';
export * from './storage.ts';

// Each driver loads only where it is used.

export async function openSqlite(file: string): Promise<Storage> {
  const { sqliteDriver } = await import('./sqlite/driver.ts');
  return new Storage(sqliteDriver(file));
}

export async function openMongo(url: string): Promise<Storage> {
  const { mongoDriver } = await import('./mongo/driver.ts');
  return new Storage(await mongoDriver(url));
}

export async function examineMongo(url: string): Promise<MongoFacts> {
  return (await import('./mongo/examination.ts')).examineMongo(url);
}
