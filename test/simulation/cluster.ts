import { Catalog, type PreparedWorkflow, type Snapshot } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { GatewayModule } from '@millrace/gateway';
import { Bus } from '@millrace/messaging';
import { builtInNodes } from '@millrace/nodes';
import { OrchestratorModule } from '@millrace/orchestrator';
import { Outbound } from '@millrace/outbound';
import { Sandbox } from '@millrace/sandbox';
import { Storage } from '@millrace/storage';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { WorkerModule } from '@millrace/worker';
import { messageOf, Outage } from '@millrace/workflow';
import { LRUCache } from 'lru-cache';
import { clock, owner, type Process } from './clock.ts';
import type { Faults } from './faults.ts';
import { Injector } from './injector.ts';
import { Network, SimulatedBus } from './network.ts';
import type { Recipient } from './recipient.ts';
import type { Store } from './store.ts';

export const ENCRYPTION_KEY = 'simulation';
export const cipher = new Cipher(ENCRYPTION_KEY);

const MODULES = { gateway: GatewayModule, orchestrator: OrchestratorModule, worker: WorkerModule };
type Role = keyof typeof MODULES;

/** The part of a gateway that runs here. The rest is its API. */
const GATEWAY_CLASSES = ['WebhookDoor', 'RepliesController', 'Stops'];
/** Takes any call. Real metrics would cost more than the services do. */
const metrics: unknown = new Proxy(() => {}, { get: () => metrics, apply: () => metrics });

const prepared = new LRUCache<string, PreparedWorkflow>({ max: 100 });

/** Loads each snapshot as any process does, but parses its nodes only once for all of them. */
export class SharingCatalog extends Catalog {
  override prepare(snapshot: Snapshot): PreparedWorkflow {
    return shared(super.prepare(snapshot));
  }

  override async snapshot(id: string): Promise<PreparedWorkflow> {
    return shared(await super.snapshot(id));
  }
}

function shared(workflow: PreparedWorkflow): PreparedWorkflow {
  if (!prepared.has(workflow.id)) prepared.set(workflow.id, workflow);
  return prepared.get(workflow.id)!;
}

export interface Service extends Process {
  role: Role;
  injector: Injector;
  /** Open connections, which a crash resets. */
  connections: Set<() => void>;
}

/** Two of each service. One that crashes is replaced. */
export class Cluster {
  readonly network: Network;
  /** What the services logged that no outage explains. */
  readonly errors: string[] = [];
  readonly #services: Service[] = [];

  constructor(
    private readonly config: Config,
    private readonly faults: Faults,
    private readonly store: Store,
    private readonly recipient: Recipient,
  ) {
    this.network = new Network(faults);
    faults.onCrash = (process) => {
      const { role, connections } = process as Service;
      for (const reset of connections) clock.after(1, undefined, reset);
      clock.after(faults.chance.between(10, 2000), undefined, () => this.#start(role));
    };
    for (const role of Object.keys(MODULES) as Role[]) for (let count = 0; count < 2; count++) this.#start(role);
  }

  anyGateway(): Service | undefined {
    return this.faults.chance.pick(this.#services.filter(({ role, isDead }) => role === 'gateway' && !isDead));
  }

  #start(role: Role): void {
    const name = `${role}-${this.#services.length}`;
    const given = new Map<unknown, unknown>();
    const injector = new Injector(MODULES[role], given);
    const service: Service = { name, role, injector, isDead: false, frozenUntil: 0, connections: new Set() };
    this.#services.push(service);
    const storage = this.store.of(service);
    const bus = new SimulatedBus(this.network, service);
    given
      .set(CONFIG, this.config)
      .set(Log, this.#logOf(name))
      .set(Metrics, metrics)
      .set(Tracing, new Tracing())
      .set(Storage, storage)
      .set(Bus, bus)
      .set(Cipher, cipher)
      .set(Catalog, new SharingCatalog(storage.documents, builtInNodes, cipher))
      .set(Outbound, this.recipient.clientOf(service))
      .set(Sandbox, {});
    owner.run(service, () => {
      if (role === 'gateway') for (const className of GATEWAY_CLASSES) injector.get(className);
      else injector.makeAll();
      injector.start(bus.strategy);
    });
  }

  #logOf(name: string): Pick<Log, 'info' | 'warn' | 'error'> {
    const log = (message: string, cause: unknown): void => {
      const line = `${name}: ${message}: ${messageOf(cause)}`;
      this.faults.note(line);
      if (cause instanceof Error && !(cause instanceof Outage)) this.errors.push(line);
    };
    return { info: () => {}, warn: log, error: log };
  }
}
