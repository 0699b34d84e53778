import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { executionIdAt, recordAfter, startRecord } from '@millrace/journal';
import { MINIO_LOGIN, startMinio, startMongo, type TestServer } from '@millrace/servers/testing';
import { type ExecutionRow, newExecution, openMongo, openSqlite, type Storage } from './index.ts';

jest.setTimeout(300_000);

let mongo: TestServer;
let minio: TestServer;
let s3: S3;
let folder: string;
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-storage-'));
  [mongo, minio] = await Promise.all([startMongo(), startMinio()]);
  Object.assign(process.env, MINIO_LOGIN);
  s3 = new S3({ endpoint: minio.url, forcePathStyle: true, region: 'us-east-1' });
});
afterAll(async () => {
  rmSync(folder, { recursive: true });
  s3.destroy();
  await Promise.all([mongo.stop(), minio.stop()]);
});

const drivers = {
  SQLite: (name: string) => openSqlite(join(folder, name)),
  'SQLite with S3': async (name: string) => {
    if (!existsSync(join(folder, name))) await s3.createBucket({ Bucket: name });
    return openSqlite(join(folder, name), { bucket: name, endpoint: minio.url });
  },
  MongoDB: (name: string) => {
    const url = new URL(mongo.url);
    url.pathname = name;
    return openMongo(url.href);
  },
};

const id = (n: number) => executionIdAt(1_800_000_000_000 + n, 0);
const ids = (rows: { id: string }[]) => rows.map((row) => row.id);

describe.each(Object.entries(drivers))('%s', (_name, open) => {
  let storage: Storage;
  let name: string;
  beforeEach(async () => void (storage = await open((name = randomUUID()))));
  afterEach(() => storage.close());

  async function start(journal: string, workflowId = 'w', json = {}) {
    const origin = { workflowId, snapshot: 's', mode: 'webhook' as const };
    return startRecord({ journal, at: 1, origin, trigger: 'Hook', outputs: [[{ json }]] }, storage.blobs(journal));
  }
  async function accept(journal: string, workflowId = 'w', more?: Partial<ExecutionRow>) {
    const record = await start(journal, workflowId);
    await storage.insert(newExecution(record, 'gateway', more));
    return record;
  }

  test('a repeated insert succeeds, and one from another cause does not', async () => {
    const record = await start(id(1));
    const rows = ['a', 'a', 'b'].map((cause) => newExecution(record, cause));
    expect(await storage.executions.insert([rows[0]!])).toEqual(['first']);
    expect(await storage.executions.insert([rows[1]!, newExecution(await start(id(2)), 'b'), rows[2]!])).toEqual([
      'again',
      'first',
      false,
    ]);
  });

  test('the first record at a place wins, and still has won when it is sent again', async () => {
    const first = await accept(id(1));
    const rivals = [2, 3, 4].map((at) => recordAfter(first, 'step', at, { kind: 'step' }));
    const outcomes = await Promise.all(rivals.map((record) => storage.append(record)));
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    expect(await Promise.all(rivals.map((record) => storage.append(record)))).toEqual(
      outcomes.map((win) => win && 'again'),
    );
    expect(await storage.lastRecord(id(1))).toEqual(rivals[outcomes.indexOf('first')]);
  });

  test('a journal reads back in order, across pages, without its detached jobs', async () => {
    const records = [await accept(id(1))];
    await storage.append(recordAfter(await accept(`${id(1)}.1`), 'step', 1, { kind: 'step' }));
    while (records.length < 400) records.push(recordAfter(records.at(-1)!, 'step', 1, { kind: 'step' }));
    await Promise.all(records.slice(1).map((record) => storage.append(record)));
    expect((await Array.fromAsync(storage.scan(id(1)))).map(({ seq }) => seq)).toEqual([...records.keys()]);
    for (const guess of [undefined, 0, 398, 399, 400]) expect((await storage.lastRecord(id(1), guess))?.seq).toBe(399);
    expect(await storage.read(id(1), 0, 2)).toEqual(records.slice(0, 3));
    expect([await storage.hasRecord(id(1), 399), await storage.hasRecord(id(1), 400)]).toEqual([true, false]);
  });

  test('a status needs a higher seq, removes what it leaves out, and never makes a row', async () => {
    await accept(id(1));
    await storage.advance({ journal: id(1), seq: 2, status: 'waiting', waitTill: 9 });
    await storage.advance({ journal: id(1), seq: 2, status: 'error' });
    await storage.advance({ journal: id(1), seq: 1, status: 'running', lane: 'w' });
    await storage.executions.markRunning([id(1)]);
    expect(await storage.row(id(1))).toEqual({
      id: id(1),
      workflowId: 'w',
      snapshot: 's',
      mode: 'webhook',
      status: 'waiting',
      seq: 2,
      waitTill: 9,
    });
    await storage.advance({ journal: id(1), seq: 3, status: 'success', stoppedAt: 10 });
    expect(await storage.row(id(1))).not.toHaveProperty('waitTill');
    await storage.advance({ journal: id(2), seq: 1, status: 'success' });
    expect(await storage.row(id(2))).toBeUndefined();
  });

  test('lists go newest first, by every filter, without unlisted rows', async () => {
    await Promise.all([
      accept(id(1)),
      accept(id(2), 'other'),
      accept(id(3), 'w', { parentId: id(1) }),
      accept(id(4), 'w', { unlisted: true }),
    ]);
    await storage.advance({ journal: id(1), seq: 1, status: 'error', failedNode: '$a.b' });
    const list = async (filter: object, limit = 10) => ids(await storage.executions.list(filter, limit));
    expect(await list({})).toEqual([id(3), id(2), id(1)]);
    expect(await list({}, 1)).toEqual([id(3)]);
    expect(await list({ workflowId: 'w', mode: undefined })).toEqual([id(3), id(1)]);
    expect(await list({ statuses: ['error', 'success'], failedNode: '$a.b' })).toEqual([id(1)]);
    expect(await list({ statuses: [] })).toEqual([]);
    expect(await list({ parentId: id(1) })).toEqual([id(3)]);
    expect(await list({ fromId: id(2), belowId: id(3) })).toEqual([id(2)]);
  });

  test('a lane is its unfinished rows, oldest first', async () => {
    for (const n of [3, 1, 2, 4]) await accept(id(n));
    await accept(id(5), 'other');
    await storage.advance({ journal: id(2), seq: 1, status: 'success' });
    expect(await storage.executions.lanes()).toEqual(['other', 'w']);
    expect(await storage.executions.lanes(id(0))).toEqual([]);
    expect(ids(await storage.executions.queued('w', [id(1)], 5))).toEqual([id(3), id(4)]);
    expect(ids(await storage.executions.queued('w', [], 1))).toEqual([id(1)]);
  });

  test('failures are found by cause and custom data, counted and grouped', async () => {
    for (const n of [1, 2, 3, 4, 5]) await accept(id(n));
    const end = (n: number, more: object) =>
      storage.advance({ journal: id(n), seq: 1, status: 'error', stoppedAt: n, ...more });
    await Promise.all([
      end(1, { failure: 'A', labels: ['x', 'y'] }),
      end(2, { failure: 'A', labels: ['x'] }),
      end(3, { failure: 'B', failedNode: 'N' }),
    ]);
    await end(4, { status: 'success' });
    await storage.executions.patch(id(2), { retrySuccessId: id(4) });
    const list = async (filter: object) => ids(await storage.executions.list(filter, 10));
    expect([
      await list({ labels: ['y', 'x'] }),
      await list({ failure: 'A', isMended: false }),
      await list({ stoppedBefore: 2 }),
    ]).toEqual([[id(1)], [id(1)], [id(1)]]);
    expect(await list({ statuses: ['new', 'error'], fromId: id(3) })).toEqual([id(5), id(3)]);
    expect([
      await storage.executions.count({ statuses: ['error'] }),
      ids(await storage.executions.list({}, 1, 3)),
    ]).toEqual([3, [id(2)]]);
    expect(await storage.executions.groups({ statuses: ['error'] }, 10)).toEqual([
      { workflowId: 'w', failure: 'A', count: 2, firstId: id(1), lastId: id(2) },
      { workflowId: 'w', failure: 'B', failedNode: 'N', count: 1, firstId: id(3), lastId: id(3) },
    ]);
  });

  test("a key's heads are its started rows and then its oldest, until they end", async () => {
    for (let n = 1; n <= 30; n++) await accept(id(n), 'w', { key: n <= 27 ? 'hot' : `k${n}` });
    await storage.advance({ journal: id(1), seq: 1, status: 'success' });
    await storage.advance({ journal: id(9), seq: 1, status: 'waiting' });
    await storage.executions.move([id(2), id(9)], 'w', 'w~');
    const heads = await storage.heads(['k30', 'hot', 'none', 'k28'], 2);
    expect(Object.fromEntries([...heads].map(([key, rows]) => [key, ids(rows)]))).toEqual({
      hot: [id(9), id(2)],
      k28: [id(28)],
      k30: [id(30)],
    });
    expect(heads.get('hot')!.map(({ lane }) => lane)).toEqual([undefined, 'w~']);
    expect([await storage.executions.length('w', 99), await storage.executions.length('w', 5)]).toEqual([27, 5]);
  });

  test('the first writer of a key wins until it expires', async () => {
    const entry = (key: string, text: string, expiresAt?: number) => ({ id: key, bytes: Buffer.from(text), expiresAt });
    const claim = async (...entries) => (await storage.keys.claim(entries)).map((bytes) => String(Buffer.from(bytes)));
    expect(await claim(entry('w/a', '1', 10), entry('w/b', '2'), entry('w/a', '3', 10))).toEqual(['1', '2', '1']);
    expect([await storage.keys.expire(9, 5), await storage.keys.expire(10, 5), await storage.keys.count('w/')]).toEqual(
      [0, 1, 1],
    );
    expect(await claim(entry('w/a', '4'), entry('w/b', '5'))).toEqual(['4', '2']);
    await storage.keys.remove('w/');
    expect(await storage.keys.get('w/a')).toBeUndefined();
  });

  test('content has one key however it is cut into pieces, and can be copied to another execution', async () => {
    const content = Buffer.alloc(2 * 1024 * 1024, 'seven..');
    const blobs = storage.blobs(id(1));
    const { key, bytes } = await blobs.putStream([
      content.subarray(0, 5),
      content.subarray(5, 1_500_000),
      content.subarray(1_500_000),
    ]);
    expect([key, bytes]).toEqual([await blobs.put(content), content.length]);
    await storage.copyBlobs(id(1), id(2));
    expect((await storage.blobs(id(2)).get(key)).equals(content)).toBe(true);
  });

  test('keys are paged in order, within their prefix', async () => {
    for (const key of ['p/2', 'p/1', 'p/3', 'q/1']) await storage.claim(key, key);
    const page = async (after: string) => (await storage.keys.page('p/', after, 2)).map((entry) => entry.id);
    expect([await page(''), await page('p/2')]).toEqual([['p/1', 'p/2'], ['p/3']]);
  });

  test('a cell changes only from the version that its writer has read', async () => {
    const swap = (from: string | undefined, version: string) =>
      storage.cells.swap('w', from, { version, text: version });
    expect([
      await swap(undefined, 'a'),
      await swap(undefined, 'b'),
      await swap('a', 'c'),
      await swap('a', 'd'),
    ]).toEqual([true, false, true, false]);
    expect(await storage.cells.get('w')).toEqual({ version: 'c', text: 'c' });
    await storage.cells.remove('w');
    expect(await storage.cells.get('w')).toBeUndefined();
  });

  test('timers come when due, earliest first and once each', async () => {
    const timers = [30, 10, 20].map((dueAt) => ({ id: `t${dueAt}`, journal: id(1), dueAt }));
    await storage.timers.add(timers);
    await storage.timers.add(timers);
    expect(ids(await storage.timers.due(20, 10))).toEqual(['t10', 't20']);
    await storage.timers.remove(['t10']);
    expect(ids(await storage.timers.due(99, 1))).toEqual(['t20']);
  });

  test('static data is saved key by key, and a replay undoes nothing newer', async () => {
    const save = (key: string, value: number | undefined, stamp: number) =>
      storage.staticData.save([{ workflowId: 'w', scope: 'global', key, value, stamp }]);
    await save('$z.1', 1, 1);
    await save('a', 2, 2);
    await save('$z.1', 3, 3);
    await save('$z.1', 1, 1);
    await save('a', undefined, 4);
    await save('a', 2, 2);
    expect((await storage.staticData.read('w')).map(({ key, value }) => [key, value])).toEqual([
      ['$z.1', 3],
      ['a', undefined],
    ]);
  });

  test('a blob larger than a MongoDB document comes back whole, and so does an empty one', async () => {
    const blobs = storage.blobs(id(1));
    for (const content of [Buffer.alloc(17 * 1024 * 1024 + 1, 'seven..'), Buffer.alloc(0)]) {
      expect((await blobs.get(await blobs.put(content))).equals(content)).toBe(true);
    }
    await expect(storage.blobs(id(2)).get(await blobs.put(Buffer.from('x')))).rejects.toThrow('no file');
  });

  test('removing an execution takes all its data and nothing of its neighbours', async () => {
    const keys = [];
    for (const journal of [id(1), `${id(1)}.1`, id(2)]) {
      await storage.append(recordAfter(await accept(journal), 'step', 1, { kind: 'step' }));
      await storage.remind(journal, 1);
      keys.push(await storage.blobs(journal).put(Buffer.from(journal)));
    }
    await storage.remove({ id: id(1) });
    expect(ids(await storage.executions.get([id(1), `${id(1)}.1`, id(2)]))).toEqual([id(2)]);
    expect([await storage.lastRecord(id(1)), await storage.lastRecord(`${id(1)}.1`)]).toEqual([undefined, undefined]);
    expect((await storage.timers.due(1, 10)).map(({ journal }) => journal)).toEqual([id(2)]);
    await expect(storage.blobs(id(1)).get(keys[0]!)).rejects.toThrow('no file');
    expect(String(await storage.blobs(id(2)).get(keys[2]!))).toBe(id(2));
  });

  test('a document changes only from its latest revision, and a claim has one holder', async () => {
    const put = (key: string, revision: number, claims: string[]) =>
      storage.documents.put('workflow', { id: key, revision, text: `${revision}`, claims });
    expect([await put('a', 1, ['GET x']), await put('a', 1, []), await put('a', 3, [])]).toEqual([
      'saved',
      'stale',
      'stale',
    ]);
    expect([await put('b', 1, ['GET x']), await put('b', 1, []), await put('b', 2, ['GET y', 'GET x'])]).toEqual([
      'taken',
      'saved',
      'taken',
    ]);
    expect([await put('a', 2, []), await put('b', 2, ['GET x'])]).toEqual(['saved', 'saved']);
    expect([...(await storage.documents.claims('workflow'))]).toEqual([['GET x', 'b']]);
    expect(await storage.documents.put('tag', { id: 'a', revision: 1, text: '', claims: ['GET x'] })).toBe('saved');
    expect([
      await storage.documents.remove('workflow', 'b', 1),
      await storage.documents.remove('workflow', 'b', 2),
    ]).toEqual([false, true]);
    expect((await storage.documents.claims('workflow')).size).toBe(0);
  });

  test('documents are paged by prefix in both directions', async () => {
    for (const key of ['a/1', 'a/2', 'a/3', 'b/1'])
      await storage.documents.put('version', { id: key, revision: 1, text: '', claims: [] });
    const list = async (range: object) =>
      ids(await storage.documents.list('version', { prefix: 'a/', limit: 2, ...range }));
    expect([await list({}), await list({ after: 'a/2' })]).toEqual([['a/1', 'a/2'], ['a/3']]);
    expect([await list({ descending: true }), await list({ descending: true, after: 'a/2' })]).toEqual([
      ['a/3', 'a/2'],
      ['a/1'],
    ]);
  });

  test('what was written is there, byte for byte, when the store is opened again', async () => {
    const record = await start(id(1), 'w', { z: 1, '$a.b': '\u{1F30A}\0', empty: {} });
    await storage.insert(newExecution(record, 'gateway'));
    await storage.counters.add('step', 2);
    await storage.close();
    storage = await open(name);
    expect(await storage.lastRecord(id(1))).toEqual(record);
    expect(await storage.counters.add('step', -1)).toBe(1);
  });
});

test('a large file lives in the bucket, is never read without it, and goes with its execution', async () => {
  const name = randomUUID();
  const [storage, without] = [await drivers['SQLite with S3'](name), await drivers.SQLite(name)];
  const objects = async () => (await s3.listObjectsV2({ Bucket: name })).KeyCount;
  const key = await storage.blobs(id(1)).put(Buffer.alloc(100_000));
  expect(await objects()).toBe(1);
  await expect(without.blobs(id(1)).get(key)).rejects.toThrow('MILLRACE_S3_BUCKET');
  await storage.remove({ id: id(1) });
  expect(await objects()).toBe(0);
  await Promise.all([storage.close(), without.close()]);
});
