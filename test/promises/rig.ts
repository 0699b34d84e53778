import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, jest } from '@jest/globals';
import { openPlatform, type Platform, type Role, serveOn } from '@millrace/cli/services';
import { readSettings, type Settings, toConfig } from '@millrace/config';
import { freePort } from '@millrace/servers';
import { startMongo, startNats, type TestServer } from '@millrace/servers/testing';
import { Client } from '../harness/client.ts';
import { KEY } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';

export interface Service extends Platform {
  client: Client;
  stop(): Promise<void>;
}

/**
 * A cluster whose services run in the test's own process, on real NATS and MongoDB. Each has its own connections,
 * so a test can make any one call of any one service fail, and so force a crash point.
 */
export class Rig {
  mongo!: TestServer;
  nats!: TestServer;
  outside!: Awaited<ReturnType<typeof startRecipient>>;
  #database = '';
  #running: Service[] = [];

  constructor() {
    beforeAll(async () => void ([this.mongo, this.nats] = await Promise.all([startMongo(), startNats()])));
    afterAll(() => Promise.all([this.mongo.stop(), this.nats.stop()]));
    beforeEach(async () => {
      this.#database = randomUUID();
      this.outside = await startRecipient();
    });
    afterEach(async () => {
      jest.restoreAllMocks();
      this.outside.close();
      for (const service of this.#running.splice(0).reverse()) await service.stop();
      await this.nats.wipe();
    });
  }

  async start(role: Role, settings: Partial<Settings> = {}): Promise<Service> {
    const mongoUrl = Object.assign(new URL(this.mongo.url), { pathname: this.#database }).href;
    const place = { port: await freePort(), mongoUrl, natsUrl: this.nats.url, apiKey: KEY, egressAllow: ['127.0.0.1'] };
    const config = toConfig({ ...readSettings({}), ...place, logLevel: 'error', ...settings }, 'test-secret');
    const platform = await openPlatform('cluster', role, config);
    const services = await serveOn(platform, {
      roles: [role],
      sandboxDirectory: join(process.env.TEST_BUILD!, 'sandbox'),
    });
    let stopping: Promise<void> | undefined;
    const service = { ...platform, client: new Client(config.publicUrl), stop: () => (stopping ??= services.close()) };
    this.#running.push(service);
    return service;
  }

  async startAll(settings: Partial<Settings> = {}) {
    const gateway = await this.start('gateway', settings);
    const orchestrator = await this.start('orchestrator', settings);
    const worker = await this.start('worker', { publicUrl: gateway.config.publicUrl, ...settings });
    return { gateway, orchestrator, worker, client: gateway.client };
  }
}

export async function counted({ metrics }: Service, name: 'steps' | 'repairs', outcome?: string): Promise<number> {
  const { values } = await metrics[name].get();
  return values.find(({ labels }) => !outcome || (labels as { outcome: string }).outcome === outcome)?.value ?? 0;
}
