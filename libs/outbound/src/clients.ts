import { hash } from 'node:crypto';
import type { Connector, Network } from '@millrace/node-kit';

const IDLE_MS = 60_000;

type AnyConnector = Connector<object, unknown>;

interface Entry {
  client: Promise<unknown>;
  users: number;
  idle?: NodeJS.Timeout;
  close(): Promise<void>;
}

/** The clients of protocols other than HTTP: one for each credential's data, closed when nobody has used it lately. */
export class Clients {
  readonly #entries = new Map<string, Entry>();
  /** The catalog gives the same object until something changes, so the data is not hashed for every call. */
  readonly #digests = new WeakMap<object, string>();

  constructor(private readonly network: Network) {}

  async lend<T>(type: string, connector: AnyConnector, data: object, use: (client: unknown) => Promise<T>): Promise<T> {
    const key = `${type} ${this.#digestOf(data)}`;
    const entry = this.#entries.get(key) ?? this.#open(key, connector, data);
    entry.users++;
    clearTimeout(entry.idle);
    try {
      return await use(await entry.client);
    } finally {
      if (--entry.users === 0) {
        if (this.#entries.get(key) === entry) entry.idle = setTimeout(() => void entry.close(), IDLE_MS).unref();
        else void entry.close();
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries.values()].map((entry) => entry.close()));
  }

  #digestOf(data: object): string {
    let digest = this.#digests.get(data);
    if (!digest) this.#digests.set(data, (digest = hash('sha256', JSON.stringify(data))));
    return digest;
  }

  #open(key: string, connector: AnyConnector, data: object): Entry {
    const forget = (): void => void (this.#entries.get(key) === entry && this.#entries.delete(key));
    const discard = (): void => void (entry.users > 0 ? forget() : entry.close());
    let isClosed = false;
    const entry: Entry = {
      client: Promise.resolve().then(() => connector.open(data, this.network, discard)),
      users: 0,
      async close() {
        if (isClosed) return;
        isClosed = true;
        forget();
        clearTimeout(entry.idle);
        // A client that never opened, or cannot say goodbye, has nothing left to close.
        await entry.client.then((client) => connector.close(client)).catch(() => {});
      },
    };
    entry.client.catch(forget);
    this.#entries.set(key, entry);
    return entry;
  }
}
