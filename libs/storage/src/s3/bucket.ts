import { randomUUID } from 'node:crypto';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import type { Driver, StoredRecord } from '../ports.ts';

// Every chunk keeps its entry in the database, which is what lists an execution's chunks. The entry of one that is in
// the bucket has this in place of its bytes. So a bucket can be added to a store that already holds chunks.
const IN_BUCKET = Buffer.from('millrace:in-bucket:5c1d7a90e4b34f6d');
/** A smaller chunk is cheaper to keep in the database than to fetch. */
const SMALLEST_OBJECT = 64 * 1024;
const ENTRIES_PER_PAGE = 100;
/** `requestTimeout` ends with the headers, so only `socketTimeout` notices a body that stalls. */
const TIMEOUTS = {
  connectionTimeout: 5000,
  requestTimeout: 30_000,
  socketTimeout: 30_000,
  throwOnRequestTimeout: true,
};

export interface BucketSettings {
  bucket: string;
  /** For a server other than Amazon's. */
  endpoint?: string;
}

function clientOf({ endpoint }: BucketSettings): S3Client {
  return new S3Client({
    ...(endpoint && { endpoint, forcePathStyle: true, region: process.env.AWS_REGION ?? 'us-east-1' }),
    requestHandler: TIMEOUTS,
  });
}

/** Writes, reads and deletes one empty object. */
export async function probeBucket(settings: BucketSettings): Promise<void> {
  const client = clientOf(settings);
  const object = { Bucket: settings.bucket, Key: `probe/${randomUUID()}` };
  try {
    await client.send(new PutObjectCommand({ ...object, Body: Buffer.alloc(0) }));
    await (await client.send(new GetObjectCommand(object))).Body!.transformToByteArray();
    await client.send(new DeleteObjectCommand(object));
  } finally {
    client.destroy();
  }
}

/** For start-up. A bucket that is merely away stops nothing, since most events never need it. */
export async function requireBucket(settings: BucketSettings): Promise<void> {
  await probeBucket(settings).catch((cause: Error) => {
    const isRefused =
      cause instanceof S3ServiceException
        ? cause.$metadata.httpStatusCode! < 500
        : cause.name === 'CredentialsProviderError';
    if (isRefused)
      throw new Error(`MILLRACE_S3_BUCKET cannot be used: ${cause.message}. Check its name and the AWS_* settings`, {
        cause,
      });
  });
}

/** The driver with its large chunks in S3. An object is written before its entry, and removed before it too. */
export function withBucket(driver: Driver, settings: BucketSettings): Driver {
  const client = clientOf(settings);
  const Bucket = settings.bucket;
  const { chunks, executions } = driver;

  async function store({ id, bytes }: StoredRecord): Promise<StoredRecord> {
    if (bytes.length < SMALLEST_OBJECT && !IN_BUCKET.equals(bytes)) return { id, bytes };
    await client.send(new PutObjectCommand({ Bucket, Key: id, Body: bytes }));
    return { id, bytes: IN_BUCKET };
  }

  /** An object that is gone is a missing chunk, and not an outage that would hold its execution up for ever. */
  async function load({ id, bytes }: StoredRecord): Promise<StoredRecord[]> {
    if (!IN_BUCKET.equals(bytes)) return [{ id, bytes }];
    try {
      const { Body } = await client.send(new GetObjectCommand({ Bucket, Key: id }));
      return [{ id, bytes: await Body!.transformToByteArray() }];
    } catch (error) {
      if (error instanceof NoSuchKey) return [];
      throw error;
    }
  }

  const loadAll = async (entries: StoredRecord[]): Promise<StoredRecord[]> =>
    (await Promise.all(entries.map(load))).flat();

  async function removeObjects(execution: string): Promise<void> {
    for (let after = ''; ;) {
      const entries = await chunks.page(`${execution}/`, after, ENTRIES_PER_PAGE);
      const objects = entries.filter(({ bytes }) => IN_BUCKET.equals(bytes));
      await Promise.all(objects.map(({ id }) => client.send(new DeleteObjectCommand({ Bucket, Key: id }))));
      if (entries.length < ENTRIES_PER_PAGE) return;
      after = entries.at(-1)!.id;
    }
  }

  return {
    ...driver,
    chunks: {
      put: async (batch) => chunks.put(await Promise.all(batch.map(store))),
      get: async (ids) => loadAll(await chunks.get(ids)),
      page: async (...range) => loadAll(await chunks.page(...range)),
    },
    executions: {
      ...executions,
      remove: async (ids) => {
        await Promise.all(ids.map(removeObjects));
        await executions.remove(ids);
      },
    },
    close: async () => {
      client.destroy();
      await driver.close();
    },
  };
}
