import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Catalog } from '@millrace/catalog';
import { retry, Sampler } from '@millrace/concurrency';
import { CONFIG, type Config, MEBIBYTE } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Bus, InProcessBus } from '@millrace/messaging';
import { Outbound } from '@millrace/outbound';
import { type BucketSettings, INSTALLATION_KEY, openMongo, openSqlite, Storage } from '@millrace/storage';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { type DynamicModule, Module } from '@nestjs/common';
import { SQLITE_THREAD } from '../installation.ts';
import { allNodes } from '../node/packages.ts';

// The only place that knows which store and which transport the services run on.

export type PlatformName = 'embedded' | 'cluster';

export interface Platform {
  config: Config;
  log: Log;
  metrics: Metrics;
  tracing: Tracing;
  storage: Storage;
  bus: Bus;
  cipher: Cipher;
  catalog: Catalog;
  outbound: Outbound;
}

/** A service may start before its database. A wrong URL, login or format does not pass by waiting. */
function openMongoPatiently(url: string, bucket: BucketSettings | undefined, log: Log): Promise<Storage> {
  return retry(
    () => openMongo(url, bucket),
    (error) => {
      const isAway = /ServerSelection|Network/.test((error as Error).name);
      if (isAway) log.warn('Waiting for MongoDB', error);
      return isAway;
    },
  );
}

async function openNats(config: Config, storage: Storage, log: Log): Promise<Bus> {
  const { NatsBus } = await import('@millrace/messaging/nats');
  const installation = await storage.claim(INSTALLATION_KEY, randomUUID());
  const bus = new NatsBus({ ...config, natsUrl: config.natsUrl!, installation }, config.workerSlots, log);
  await bus.check().catch(async (error: unknown) => {
    await bus.close();
    throw error;
  });
  return bus;
}

function metricsOf(storage: Storage, bus: Bus): Metrics {
  const metrics = new Metrics();
  const probe = new Sampler(() => storage.documents.generation());
  metrics.gauge('connected', 'Whether this process reaches its database and its queue', ['to'], async () => [
    [
      { to: 'database' },
      await probe.get().then(
        () => 1,
        () => 0,
      ),
    ],
    [{ to: 'queue' }, Number(bus.isConnected)],
  ]);
  return metrics;
}

export async function openPlatform(name: PlatformName, service: string, config: Config): Promise<Platform> {
  const log = new Log(service, config.logLevel);
  const tracing = await Tracing.fromEnvironment(service);
  const outbound = new Outbound({ allow: config.egressAllow, maxResponseBytes: config.maxResponseMb * MEBIBYTE });
  const bucket = config.s3Bucket ? { bucket: config.s3Bucket, endpoint: config.s3Endpoint } : undefined;
  const isEmbedded = name === 'embedded';
  const storage = await (isEmbedded
    ? openSqlite(join(config.dataDir, 'millrace.sqlite'), bucket, SQLITE_THREAD)
    : openMongoPatiently(config.mongoUrl!, bucket, log));
  const cipher = new Cipher(config.encryptionKey, config.otherEncryptionKeys);
  const catalog = new Catalog(
    storage.documents,
    await allNodes(config, (message) => log.error(message, undefined)),
    cipher,
  );
  try {
    await catalog.keyCheck.require();
    const bus = isEmbedded ? new InProcessBus(config.workerSlots) : await openNats(config, storage, log);
    return { config, log, metrics: metricsOf(storage, bus), tracing, storage, bus, cipher, catalog, outbound };
  } catch (error) {
    await storage.close();
    throw error;
  }
}

export async function closePlatform({ bus, storage, tracing, outbound }: Platform): Promise<void> {
  await outbound.close();
  await tracing.tracer?.close();
  await bus.close();
  await storage.close();
}

@Module({})
export class PlatformModule {
  /** Gives the platform to the modules of the services. */
  static under(
    imports: DynamicModule['imports'],
    { config, log, metrics, tracing, storage, bus, cipher, catalog, outbound }: Platform,
  ): DynamicModule {
    const providers = [
      { provide: CONFIG, useValue: config },
      { provide: Log, useValue: log },
      { provide: Metrics, useValue: metrics },
      { provide: Tracing, useValue: tracing },
      { provide: Storage, useValue: storage },
      { provide: Bus, useValue: bus },
      { provide: Cipher, useValue: cipher },
      { provide: Catalog, useValue: catalog },
      { provide: Outbound, useValue: outbound },
    ];
    return { module: PlatformModule, global: true, imports, providers, exports: providers };
  }
}
