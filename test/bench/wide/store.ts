import { setTimeout as sleep } from 'node:timers/promises';
import { executionIdAt } from '@millrace/journal';
import { startMongo } from '@millrace/servers/testing';
import { newExecution, openMongo, openSqlite, type Storage } from '@millrace/storage';
import { runCheck } from '../../harness/check.ts';
import { EMBEDDED, Instance } from '../../harness/instance.ts';
import { BUILD } from '../servers.ts';
import { type Line, MILLRACE, ms, rate, timed } from './bench.ts';

const STORED = 1_000_000;
/** So many more are too old, and retention removes them meanwhile. */
const EXPIRED = 100_000;
const BATCH = 1000;
const DAY_MS = 86_400_000;

/** Copies of a real execution, over 50 workflows and ten days. One in a hundred has failed, in one of seven ways. */
async function seed(storage: Storage): Promise<void> {
  const [{ id }] = await storage.executions.list({ statuses: ['success'] }, 1);
  const start = (await storage.record(id, 0))!;
  const now = Date.now();
  for (let from = -EXPIRED; from < STORED; from += BATCH) {
    const rows = Array.from({ length: BATCH }, (_, offset) => {
      const n = from + offset;
      const at = Math.floor(n < 0 ? now - 20 * DAY_MS + n : now - 11 * DAY_MS + (n * 10 * DAY_MS) / STORED);
      const origin = { ...start.origin, workflowId: `workflow${Math.abs(n) % 50}` };
      return newExecution({ ...start, journal: executionIdAt(at, 0), origin }, 'seed', { lane: undefined });
    });
    await storage.executions.insert(
      rows.map((row) => ({ ...row, status: 'success', stoppedAt: Number(row.id.slice(0, 13)) })),
    );
    if (from < 0) continue;
    const failed = rows.filter((_, offset) => offset % 101 === 0);
    await storage.executions.advance(
      failed.map((row, n) => ({
        journal: row.id,
        seq: 1,
        status: 'error',
        stoppedAt: now,
        failedNode: 'Call',
        failure: `Cause ${n % 7}`,
      })),
    );
  }
}

const QUERIES = {
  list: '',
  'by workflow': '?workflowId=workflow7',
  'by status': '?status=error',
  'by workflow and cause': '?workflowId=workflow1&cause=Cause+1',
  'by time': `?startedBefore=${new Date(Date.now() - 5 * DAY_MS).toISOString()}`,
  'count of failures': '/count?status=error',
  groups: '/failures',
};

export async function* store(): AsyncGenerator<Line> {
  for (const server of MILLRACE) {
    await using held = new AsyncDisposableStack();
    const mongo = server === 'cluster' ? held.adopt(await startMongo(), (each) => each.stop()) : undefined;
    const instance = held.use(await Instance.prepare(mongo && { MONGO_URL: mongo.url }));
    const start = () => instance.start(mongo ? ['cluster'] : EMBEDDED, { command: BUILD });
    const ingest = async () => JSON.parse(await runCheck('bench/run.mjs', instance.api, ['ingest'])).perSecond;
    await start();
    const empty = await ingest();
    await instance.stop();
    const storage = await (mongo ? openMongo(mongo.url) : openSqlite(instance.file('millrace.sqlite')));
    await seed(storage);
    await storage.close();
    // The database is still writing the seed out.
    await sleep(10_000);
    await start();
    const full = await ingest();
    yield {
      what: `\`ingest\` with 1,000,000 stored, ${server}`,
      measured: `${rate(full)}; empty ${rate(empty)}`,
      goal: 'within 20%',
      isMet: full >= 0.8 * empty,
    };

    const [{ id }] = (await instance.api.call('GET', '/executions?limit=1')).data;
    const found: [string, number][] = [];
    for (const [name, query] of Object.entries({ ...QUERIES, 'one execution': `/${id}?includeData=true` }))
      found.push([name, await timed(() => instance.api.call('GET', `/executions${query}`))]);
    const measured = found.map(([name, time]) => `${name} ${ms(time)}`).join('; ');
    yield {
      what: `Queries with 1,000,000 stored, ${server}`,
      measured,
      goal: '50 ms',
      isMet: found.every(([, time]) => time < 50),
    };
  }
}
