import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@millrace/servers';
import { startMongo } from '@millrace/servers/testing';
import mongoose from 'mongoose';
import { EMBEDDED, Instance } from '../../harness/instance.ts';
import { call } from '../../harness/workflows.ts';
import { processesUnder } from '../cpu.mjs';
import { event, load } from '../load.mjs';
import { BUILD, millrace } from '../servers.ts';
import { median, shown } from '../table.ts';
import { answering, deploy, type Line, ms, peak, rate, timed, workload } from './bench.ts';
import { startMock } from './mock.ts';

export async function* startup(): AsyncGenerator<Line> {
  await using instance = await Instance.prepare();
  const starts: number[] = [];
  while (starts.length < 5) {
    if (starts.length > 0) await instance.stop();
    const began = performance.now();
    await instance.start(EMBEDDED, { command: BUILD });
    starts.push(performance.now() - began);
  }
  yield { what: 'Start to ready, embedded', measured: ms(median(starts)), goal: '1.5 s', isMet: median(starts) < 1500 };
  await sleep(20_000);
  const mb = processesUnder([instance.child.process.pid]).reduce((sum, { residentMb }) => sum + residentMb, 0);
  yield { what: 'Idle memory, with the sandbox', measured: `${shown(mb)} MB`, goal: '200 MB', isMet: mb < 200 };
  const help = await timed(() => run(BUILD[0], [...BUILD.slice(1), '--help']));
  yield { what: '`millrace --help`', measured: ms(help), goal: '150 ms', isMet: help < 150 };
}

/** With 16 slots each, and calls of 400 ms, slots are what runs out. */
async function rateWith(workers: number): Promise<number> {
  await using held = new AsyncDisposableStack();
  const mock = held.use(await startMock(400));
  const api = await millrace(['cluster', `--workers=${workers}`], { WORKER_SLOTS: 16 })(held);
  const url = await deploy(api, { workflows: { main: answering([call('Slow', mock.url)]) } });
  const request = () => ({ body: {}, isRight: () => true });
  return (await peak(url, { request, connections: 32 * workers, warmup: 2, seconds: 8 })).perSecond;
}

/** What MongoDB itself has counted, for each execution of `respond`. */
async function writesWith(replicas: number): Promise<{ documents: number; bytes: number }> {
  await using held = new AsyncDisposableStack();
  const mongo = held.adopt(await startMongo(), (server) => server.stop());
  const api = await millrace(['cluster', `--gateways=${replicas}`, `--orchestrators=${replicas}`], {
    MONGO_URL: mongo.url,
  })(held);
  const { db } = held.adopt(await mongoose.createConnection(mongo.url, { dbName: 'millrace' }).asPromise(), (each) =>
    each.close(),
  );
  const url = await deploy(api, workload('respond'));
  const counted = async () => {
    const { inserted, updated } = (await db.admin().serverStatus()).metrics.document;
    return [inserted + updated, (await db.stats()).dataSize];
  };
  const before = await counted();
  const { latencies } = await load(url, { request: event, connections: 64 }, 6);
  await sleep(500);
  const [documents, bytes] = (await counted()).map((count, at) => (count - before[at]) / latencies.length);
  return { documents, bytes };
}

export async function* scale(): AsyncGenerator<Line> {
  const [one, four] = [await rateWith(1), await rateWith(4)];
  yield {
    what: 'From 1 worker to 4, on a slow mock',
    measured: `${rate(one)} to ${rate(four)}`,
    goal: '90% of 4 times',
    isMet: four >= 3.6 * one,
  };
  const [few, many] = [await writesWith(1), await writesWith(3)];
  yield {
    what: 'Document writes for each execution, from 1 gateway and orchestrator to 3',
    measured: `${shown(few.documents)} to ${shown(many.documents)}; ${shown(few.bytes)} bytes stored`,
    goal: 'no more, but for batches',
    isMet: many.documents < 1.1 * few.documents,
  };
}
