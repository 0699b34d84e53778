import { join } from 'node:path';
import { Catalog } from '@millrace/catalog';
import { retry } from '@millrace/concurrency';
import { CONFIG, type Config, MEBIBYTE } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Bus, InProcessBus } from '@millrace/messaging';
import { builtInNodes } from '@millrace/nodes';
import { Outbound } from '@millrace/outbound';
import { type BucketSettings, openMongo, openSqlite, Storage } from '@millrace/storage';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { type DynamicModule, Module } from '@nestjs/common';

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

export async function openPlatform(name: PlatformName, service: string, config: Config): Promise<Platform> {
  const log = new Log(service, config.logLevel);
  const tracing = await Tracing.fromEnvironment(service);
  const outbound = new Outbound({ allow: config.egressAllow, maxResponseBytes: config.maxResponseMb * MEBIBYTE });
  const bucket = config.s3Bucket ? { bucket: config.s3Bucket, endpoint: config.s3Endpoint } : undefined;
  const isEmbedded = name === 'embedded';
  const storage = await (isEmbedded
    ? openSqlite(join(config.dataDir, 'millrace.sqlite'), bucket)
    : openMongoPatiently(config.mongoUrl!, bucket, log));
  const cipher = new Cipher(config.encryptionKey, config.otherEncryptionKeys);
  const catalog = new Catalog(storage.documents, builtInNodes, cipher);
  await catalog.keyCheck.require().catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  const bus = isEmbedded
    ? new InProcessBus(config.workerSlots)
    : new (await import('@millrace/messaging/nats')).NatsBus(
        { ...config, natsUrl: config.natsUrl! },
        config.workerSlots,
        log,
      );
  return { config, log, metrics: new Metrics(), tracing, storage, bus, cipher, catalog, outbound };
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
