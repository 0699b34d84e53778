import { join } from 'node:path';
import { Catalog } from '@millrace/catalog';
import { retry } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Bus, InProcessBus } from '@millrace/messaging';
import { builtInNodes } from '@millrace/nodes';
import { openMongo, openSqlite, Storage } from '@millrace/storage';
import { Log, Metrics } from '@millrace/telemetry';
import { type DynamicModule, Module } from '@nestjs/common';

// The only place that knows which store and which transport the services run on.

export type PlatformName = 'embedded' | 'cluster';

export interface Platform {
  config: Config;
  log: Log;
  metrics: Metrics;
  storage: Storage;
  bus: Bus;
}

/** A service may start before its database. A wrong URL, login or format does not pass by waiting. */
function openMongoPatiently(url: string, log: Log): Promise<Storage> {
  return retry(
    () => openMongo(url),
    (error) => {
      const isAway = /ServerSelection|Network/.test((error as Error).name);
      if (isAway) log.warn('Waiting for MongoDB', error);
      return isAway;
    },
  );
}

export async function openPlatform(name: PlatformName, service: string, config: Config): Promise<Platform> {
  const shared = { config, log: new Log(service, config.logLevel), metrics: new Metrics() };
  if (name === 'embedded') {
    const storage = await openSqlite(join(config.dataDir, 'millrace.sqlite'));
    return { ...shared, storage, bus: new InProcessBus(config.workerSlots) };
  }
  const [storage, { NatsBus }] = await Promise.all([
    openMongoPatiently(config.mongoUrl!, shared.log),
    import('@millrace/messaging/nats'),
  ]);
  return { ...shared, storage, bus: new NatsBus(config.natsUrl!, config.workerSlots, shared.log) };
}

export async function closePlatform({ bus, storage }: Platform): Promise<void> {
  await bus.close();
  await storage.close();
}

@Module({})
export class PlatformModule {
  /** Gives the platform to the modules of the services. */
  static under(imports: DynamicModule['imports'], { config, log, metrics, storage, bus }: Platform): DynamicModule {
    const cipher = new Cipher(config.encryptionKey);
    const providers = [
      { provide: CONFIG, useValue: config },
      { provide: Log, useValue: log },
      { provide: Metrics, useValue: metrics },
      { provide: Storage, useValue: storage },
      { provide: Bus, useValue: bus },
      { provide: Cipher, useValue: cipher },
      { provide: Catalog, useValue: new Catalog(storage.documents, builtInNodes, cipher) },
    ];
    return { module: PlatformModule, global: true, imports, providers, exports: providers };
  }
}
