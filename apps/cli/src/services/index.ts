import 'reflect-metadata';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '@millrace/config';
import type { Gateway } from '@millrace/gateway';
import { parseJson } from '@millrace/workflow';
import type { DynamicModule, INestApplicationContext, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Registry } from 'prom-client';
import { closePlatform, openPlatform, type Platform, PlatformModule, type PlatformName } from './platform.ts';
import { startPulse } from './pulse.ts';

export { openPlatform, type Platform } from './platform.ts';

export type Role = 'gateway' | 'orchestrator' | 'worker';

export interface ServeOptions {
  roles: Role[];
  config: Config;
  platform: PlatformName;
  sandboxDirectory: string;
  /** A folder of exported workflows to load before the gateway listens. */
  example?: string;
}

export interface Services {
  registry: Registry;
  /** The link that makes the first owner, while there is none. Only a gateway has it. */
  setupLink: string | undefined;
  isConnected(): boolean;
  /** Answers the requests and commits the steps that are in hand. */
  close(): Promise<void>;
}

const NEST_OPTIONS = { logger: false, abortOnError: false } as const;

/** A process loads only the services that it runs. */
async function moduleOf(role: Role, sandboxDirectory: string): Promise<Type | DynamicModule> {
  switch (role) {
    case 'gateway':
      return (await import('@millrace/gateway')).GatewayModule;
    case 'orchestrator':
      return (await import('@millrace/orchestrator')).OrchestratorModule;
    case 'worker':
      return (await import('@millrace/worker')).WorkerModule.withSandboxIn(sandboxDirectory);
  }
}

async function importFolder(app: INestApplicationContext, folder: string): Promise<void> {
  const { Importer } = await import('@millrace/gateway');
  const names = (await readdir(folder)).filter((name) => name.endsWith('.json'));
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
  await app.get(Importer).import(texts.map(parseJson));
}

export async function serve({ config, platform, ...options }: ServeOptions): Promise<Services> {
  const { roles } = options;
  return serveOn(await openPlatform(platform, roles.length === 1 ? roles[0]! : 'millrace', config), options);
}

export async function serveOn(
  platform: Platform,
  { roles, sandboxDirectory, example }: Omit<ServeOptions, 'config' | 'platform'>,
): Promise<Services> {
  const root = PlatformModule.under(await Promise.all(roles.map((role) => moduleOf(role, sandboxDirectory))), platform);
  const { strategy } = platform.bus;

  let app: INestApplicationContext;
  let gateway: Gateway | undefined;
  if (roles.includes('gateway')) {
    gateway = await (await import('@millrace/gateway')).createGateway(root, NEST_OPTIONS);
    gateway.app.connectMicroservice({ strategy });
    await gateway.app.startAllMicroservices();
    app = await gateway.app.init();
    if (example) await importFolder(app, example);
    await gateway.listen();
  } else {
    const microservice = await NestFactory.createMicroservice(root, { ...NEST_OPTIONS, strategy });
    await microservice.listen();
    app = microservice;
  }

  const pulse = startPulse(platform);
  return {
    registry: platform.metrics.registry,
    setupLink: await gateway?.setupLink().catch(() => undefined),
    isConnected: () => platform.bus.isConnected,
    close: async () => {
      await gateway?.drain();
      await strategy.drain();
      await pulse.stop();
      await app.close();
      await closePlatform(platform);
    },
  };
}

/** Loads a folder of exported workflows into a cluster's database, before any of its services runs. */
export async function installExample(config: Config, folder: string): Promise<void> {
  const platform = await openPlatform('cluster', 'supervisor', config);
  try {
    const { ApiModule } = await import('@millrace/gateway');
    const app = await NestFactory.createApplicationContext(PlatformModule.under([ApiModule], platform), NEST_OPTIONS);
    await importFolder(app, folder);
    await app.close();
  } finally {
    await closePlatform(platform);
  }
}
