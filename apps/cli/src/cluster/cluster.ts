import { mkdirSync, writeFileSync } from 'node:fs';
import { MONGO, NATS, prepareServer, type ServerKind } from '@millrace/servers';
import { Log } from '@millrace/telemetry';
import { checkedSettings } from '../checked-settings.ts';
import { DataFolder } from '../data-folder.ts';
import { exampleFor } from '../example.ts';
import { greet } from '../greeting.ts';
import type { Held } from '../lifetime.ts';
import { requireFreePort, serveMetrics } from '../listeners.ts';
import { members } from './members.ts';
import { gatherMetrics } from './metrics.ts';
import { type Duty, Supervisor } from './supervisor.ts';

export interface Counts {
  gateways: number;
  orchestrators: number;
  workers: number;
}

async function localServer(service: string, kind: ServerKind, folder: DataFolder): Promise<Duty & { url: string }> {
  const log = folder.file('logs', `${service}.log`);
  mkdirSync(folder.file('logs'), { recursive: true });
  writeFileSync(log, '');
  return { service, replica: 1, ...(await prepareServer(kind, folder.file(service), log)) };
}

/** Gateways start last and stop first. Orchestrators outlast the workers, whose last results they commit. */
export async function startCluster(held: Held, counts: Counts): Promise<void> {
  const settings = await checkedSettings();
  let supervisor: Supervisor | undefined = undefined;
  await serveMetrics(settings, () => supervisor && gatherMetrics(supervisor.registry));
  await requireFreePort(settings);
  const folder = new DataFolder(settings);
  folder.lock(held);

  const example = settings.mongoUrl ? undefined : exampleFor(folder.file('mongo'));
  const [mongo, nats] = await Promise.all([
    settings.mongoUrl ? undefined : localServer('mongo', MONGO, folder),
    settings.natsUrl ? undefined : localServer('nats', NATS, folder),
  ]);
  const config = { ...folder.config(), ...(mongo && { mongoUrl: mongo.url }), ...(nats && { natsUrl: nats.url }) };
  supervisor = new Supervisor(held, folder.file('run'), new Log('supervisor', settings.logLevel));
  await supervisor.start([mongo, nats].filter((server) => server !== undefined));
  if (example) {
    await (await import('../services/index.ts')).installExample(config, example.directory);
    example.markLoaded();
  }
  await Promise.all([
    supervisor.start(members('orchestrator', counts.orchestrators, config)),
    supervisor.start(members('worker', counts.workers, config)),
  ]);
  let setupLink: string | undefined;
  await supervisor.start(members('gateway', counts.gateways, config, (link) => (setupLink = link)));
  greet(settings, folder, example, setupLink);
}
