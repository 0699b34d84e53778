import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Outbound } from '@millrace/outbound';
import { Sandbox } from '@millrace/sandbox';
import { Previewer, type Services, StepRunner } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import { Metrics, Tracing } from '@millrace/telemetry';
import { type DynamicModule, Module, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { PoisonGuard } from './poison-guard.ts';
import { PreviewController } from './preview.controller.ts';
import { ReplayController } from './replay.controller.ts';
import { StepHandler } from './step-handler.ts';
import { WorkerController } from './worker.controller.ts';

const SERVICES = Symbol('Services');

function sandboxIn(directory: string): Provider {
  return {
    provide: Sandbox,
    inject: [CONFIG, Metrics],
    useFactory: (config: Config, metrics: Metrics) =>
      new Sandbox({
        directory,
        memoryMb: config.sandboxMemoryMb,
        expressionTimeoutMs: config.expressionTimeoutSeconds * 1000,
        codeTimeoutMs: config.codeTimeoutSeconds * 1000,
        modules: config.codeModules,
        onRestart: () => metrics.sandboxRestarts.inc(),
      }),
  };
}

const servicesProvider: Provider = {
  provide: SERVICES,
  inject: [CONFIG, Storage, Catalog, Cipher, Sandbox, Outbound, Tracing],
  useFactory: (
    config: Config,
    storage: Storage,
    catalog: Catalog,
    cipher: Cipher,
    sandbox: Sandbox,
    outbound: Outbound,
    tracing: Tracing,
  ): Services => ({ config, storage, catalog, cipher, sandbox, outbound, tracing }),
};

function onServices(type: new (services: Services) => unknown): Provider {
  return { provide: type, inject: [SERVICES], useFactory: (services: Services) => new type(services) };
}

@Module({
  controllers: [PreviewController, ReplayController, WorkerController],
  providers: [servicesProvider, onServices(StepRunner), onServices(Previewer), PoisonGuard, StepHandler],
})
export class WorkerModule implements OnApplicationShutdown {
  static withSandboxIn(directory: string): DynamicModule {
    return { module: WorkerModule, providers: [sandboxIn(directory)] };
  }

  constructor(private readonly sandbox: Sandbox) {}

  async onApplicationShutdown(): Promise<void> {
    await this.sandbox.close();
  }
}
