import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Outbound } from '@millrace/outbound';
import { Sandbox } from '@millrace/sandbox';
import { StepRunner } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import { Metrics, Tracing } from '@millrace/telemetry';
import { type DynamicModule, Module, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { PoisonGuard } from './poison-guard.ts';
import { StepHandler } from './step-handler.ts';
import { WorkerController } from './worker.controller.ts';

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

const runnerProvider: Provider = {
  provide: StepRunner,
  inject: [CONFIG, Storage, Catalog, Cipher, Sandbox, Outbound, Tracing],
  useFactory: (
    config: Config,
    storage: Storage,
    catalog: Catalog,
    cipher: Cipher,
    sandbox: Sandbox,
    outbound: Outbound,
    tracing: Tracing,
  ) => new StepRunner({ config, storage, catalog, cipher, sandbox, outbound, tracing }),
};

@Module({ controllers: [WorkerController], providers: [runnerProvider, PoisonGuard, StepHandler] })
export class WorkerModule implements OnApplicationShutdown {
  static withSandboxIn(directory: string): DynamicModule {
    return { module: WorkerModule, providers: [sandboxIn(directory)] };
  }

  constructor(private readonly sandbox: Sandbox) {}

  async onApplicationShutdown(): Promise<void> {
    await this.sandbox.close();
  }
}
