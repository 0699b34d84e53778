import type { MongoFacts } from './mongo/examination.ts';
import type { Driver } from './ports.ts';
import type { BucketSettings } from './s3/bucket.ts';
import { Storage } from './storage.ts';

export type { StreamingBlobs } from './blob-store.ts';
export type { FirstEvent } from './event-keys.ts';
export type { BucketSettings, MongoFacts };
export * from './ports.ts';
export { PULSES_KEPT_MS } from './pulses.ts';
export * from './storage.ts';

// Each driver loads only where it is used.

async function storageOn(driver: Driver, bucket: BucketSettings | undefined): Promise<Storage> {
  if (!bucket) return new Storage(driver);
  const { requireBucket, withBucket } = await import('./s3/bucket.ts');
  await requireBucket(bucket);
  return new Storage(withBucket(driver, bucket));
}

/** `thread` is the built `sqlite/thread.ts`. Without it, the driver runs on the caller's thread. */
export async function openSqlite(file: string, bucket?: BucketSettings, thread?: string): Promise<Storage> {
  const driver = thread
    ? await (await import('./sqlite/threaded.ts')).threadedDriver(thread, file)
    : (await import('./sqlite/driver.ts')).sqliteDriver(file);
  return storageOn(driver, bucket);
}

export async function openMongo(url: string, bucket?: BucketSettings): Promise<Storage> {
  const { mongoDriver } = await import('./mongo/driver.ts');
  return storageOn(await mongoDriver(url), bucket);
}

export async function examineMongo(url: string): Promise<MongoFacts> {
  return (await import('./mongo/examination.ts')).examineMongo(url);
}

export async function probeBucket(bucket: BucketSettings): Promise<void> {
  return (await import('./s3/bucket.ts')).probeBucket(bucket);
}
