import { EventEmitter } from 'node:events';
import { retry } from '@millrace/concurrency';
import type { Log } from '@millrace/telemetry';
import { Outage } from '@millrace/workflow';
import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  jetstream,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
} from '@nats-io/jetstream';
import { nanos, type NatsConnection } from '@nats-io/transport-node';
import { connectTo, type NatsSettings, REQUEST_TIMEOUT_MS } from './connecting.ts';
import { OtherInstallation, refusalIn } from './refusals.ts';
import { ACK_WAIT_MS, CONSUMER, STEP_SUBJECTS, STREAM } from './wire.ts';

/** Short, because the sweeper publishes a lost step under the same id. */
const DUPLICATE_WINDOW_MS = 5000;
const EXISTS_DIFFERENTLY = 10058;

/** One stretch of being connected. What was received in one is never acknowledged in another. */
export interface Session {
  connection: NatsConnection;
  stream: JetStreamClient;
  manager: JetStreamManager;
}

/** The connection to NATS. It is made in the background, and made again for ever. */
export class Link extends EventEmitter<{ connection: [NatsConnection]; down: [] }> {
  session: Session | undefined;
  connection: NatsConnection | undefined;
  #closed = false;
  readonly #firstTry = Promise.withResolvers<unknown>();
  #settingUp: Promise<void> | undefined;

  constructor(
    private readonly settings: NatsSettings,
    private readonly log: Log,
  ) {
    super();
    this.#keepConnected().catch((error: unknown) => this.#closed || log.error('The link to NATS ended', error));
  }

  require(): Session {
    if (!this.session) throw new Outage('NATS is not connected');
    return this.session;
  }

  /** For start-up. Throws when NATS refuses this process, but not when it is merely away. */
  async check(): Promise<void> {
    const failure = (await this.#firstTry.promise) ?? (await this.setUp().catch((error: unknown) => error));
    const refusal = failure ? refusalIn(failure) : undefined;
    if (refusal) throw refusal;
  }

  /** Makes the stream and its consumer, unless they exist. The stream is in memory, since MongoDB can rebuild it. */
  setUp(): Promise<void> {
    this.#settingUp ??= this.#setUp().finally(() => (this.#settingUp = undefined));
    return this.#settingUp;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.session?.connection.flush().catch(() => {});
    await this.connection?.close();
  }

  async #setUp(): Promise<void> {
    const { manager } = this.require();
    const stream = {
      name: STREAM,
      description: this.settings.installation,
      subjects: [STEP_SUBJECTS],
      retention: RetentionPolicy.Workqueue,
      storage: StorageType.Memory,
      discard: DiscardPolicy.New,
      duplicate_window: nanos(DUPLICATE_WINDOW_MS),
      num_replicas: this.settings.natsReplicas ?? 1,
    };
    await manager.streams.add(stream).catch(async (error: unknown) => {
      if (!(error instanceof JetStreamApiError && error.code === EXISTS_DIFFERENTLY)) throw error;
      const { description } = (await manager.streams.info(STREAM)).config;
      if (description && description !== stream.description) throw new OtherInstallation();
      return manager.streams.update(STREAM, stream);
    });
    await manager.consumers.add(STREAM, {
      durable_name: CONSUMER,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_deliver: -1,
      max_ack_pending: -1,
    });
  }

  async #keepConnected(): Promise<void> {
    // The client gives up for good on some errors, such as a refused login.
    while (!this.#closed) {
      const connection = await retry(
        () => connectTo(this.settings),
        (error) => {
          this.#firstTry.resolve(error);
          this.log.warn('Waiting for NATS', error);
          return !this.#closed;
        },
      );
      if (this.#closed) return connection.close();
      await this.#follow(connection);
    }
  }

  async #follow(connection: NatsConnection): Promise<void> {
    const statuses = connection.status();
    const stream = jetstream(connection, { timeout: REQUEST_TIMEOUT_MS });
    const manager = await jetstreamManager(connection, { timeout: REQUEST_TIMEOUT_MS, checkAPI: false });
    this.connection = connection;
    this.session = { connection, stream, manager };
    this.emit('connection', connection);
    this.#firstTry.resolve(undefined);
    for await (const { type } of statuses) {
      if (type === 'reconnect') this.session = { connection, stream, manager };
      if (type !== 'disconnect' && type !== 'close') continue;
      if (!this.#closed) this.log.warn('NATS is away');
      this.session = undefined;
      this.emit('down');
    }
    this.session = this.connection = undefined;
  }
}
