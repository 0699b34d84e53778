import { hash } from 'node:crypto';
import type { HttpRequest } from '@millrace/node-kit';
import { LRUCache } from 'lru-cache';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import type { EgressGuard } from './egress-guard.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const MAX_SPECIAL_POOLS = 100;

/** A call has one deadline of its own, in place of undici's timers for each phase. */
const POOL_OPTIONS = { allowH2: false, headersTimeout: 0, bodyTimeout: 0, connectTimeout: CONNECT_TIMEOUT_MS };

/** Kept-alive connections. Calls share one only when they agree on the proxy and on all that concerns TLS. */
export class Pools {
  readonly #guard: EgressGuard;
  readonly #plain: Dispatcher;
  readonly #special = new LRUCache<string, Dispatcher>({
    max: MAX_SPECIAL_POOLS,
    dispose: (pool) => void pool.close(),
  });

  constructor(guard: EgressGuard) {
    this.#guard = guard;
    this.#plain = this.#create({});
  }

  for(request: HttpRequest): Dispatcher {
    const { proxy, certificates, allowUnauthorizedCerts = false } = request;
    if (!proxy && !certificates && !allowUnauthorizedCerts) return this.#plain;
    const key = hash('sha256', JSON.stringify([proxy, certificates, allowUnauthorizedCerts]));
    let pool = this.#special.get(key);
    if (!pool) this.#special.set(key, (pool = this.#create(request)));
    return pool;
  }

  async close(): Promise<void> {
    await Promise.all([this.#plain, ...this.#special.values()].map((pool) => pool.destroy()));
  }

  #create({ proxy, certificates, allowUnauthorizedCerts }: Partial<HttpRequest>): Dispatcher {
    const { lookup } = this.#guard;
    const { ca, cert, key, passphrase } = certificates ?? {};
    const tls = { ca, cert, key, passphrase, rejectUnauthorized: !allowUnauthorizedCerts, allowH2: false };
    return proxy
      ? new ProxyAgent({ ...POOL_OPTIONS, uri: proxy, proxyTls: { lookup, allowH2: false }, requestTls: tls })
      : new Agent({ ...POOL_OPTIONS, connect: { ...tls, lookup } });
  }
}
