import { lookup as systemLookup } from 'node:dns/promises';
import { type HttpRequest, type HttpResponse, httpUrlOf } from '@millrace/node-kit';
import { callError, toCallError } from './call-error.ts';
import { Clients } from './clients.ts';
import { Deadline } from './deadline.ts';
import { EgressGuard, type Lookup } from './egress-guard.ts';
import { exchange } from './exchange.ts';
import type { Pools } from './pools.ts';
import { redirected } from './redirect.ts';
import { unpacked } from './unpacking.ts';

const DEFAULT_TIMEOUT_MS = 300_000;
const DEFAULT_MAX_REDIRECTS = 21;

export interface OutboundOptions {
  /** Host names, addresses and ranges that may be reached although they are not public. */
  allow: string[];
  /** The limit for a reply's body, before and after it is unpacked. */
  maxResponseBytes: number;
  /** Default: the system's resolver. */
  lookup?: Lookup;
}

/** The one HTTP client of workflows, and the clients of other protocols, under the same guard. */
export class Outbound {
  readonly clients: Clients;
  readonly #guard: EgressGuard;
  readonly #maxBytes: number;
  #pools: Promise<Pools> | undefined;

  constructor({ allow, maxResponseBytes, lookup = (name) => systemLookup(name, { all: true }) }: OutboundOptions) {
    this.#guard = new EgressGuard(allow, lookup);
    this.#maxBytes = maxResponseBytes;
    this.clients = new Clients(this.#guard);
  }

  /**
   * Gives a reply of any status. Rejects with `NodeError` when there is none, or with the reason of `signal`.
   * `beforeSend` is called once there is a connection. If it throws, nothing is sent.
   */
  request(request: HttpRequest, signal = new AbortController().signal, beforeSend?: () => void): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const url = httpUrlOf(request.url);
      const deadline = new Deadline(request.timeoutMs ?? DEFAULT_TIMEOUT_MS, signal, url, reject);
      this.#follow(request, url, deadline, beforeSend).then(resolve, reject);
    });
  }

  /** Ends every connection, and fails the calls in flight. */
  async close(): Promise<void> {
    await Promise.all([this.#pools?.then((pools) => pools.close()), this.clients.close()]);
  }

  async #follow(request: HttpRequest, first: URL, deadline: Deadline, beforeSend?: () => void): Promise<HttpResponse> {
    const { followRedirects = true, maxRedirects = DEFAULT_MAX_REDIRECTS, proxy } = request;
    let url = first;
    try {
      const pools = await (this.#pools ??= import('./pools.ts').then(({ Pools }) => new Pools(this.#guard)));
      if (proxy) this.#guard.checkLiteral(httpUrlOf(proxy, 'proxy'));
      for (let redirects = 0; redirects <= maxRedirects; redirects++) {
        this.#guard.checkLiteral(url);
        if (proxy) await this.#guard.checkName(url);
        const response = await exchange(pools.for(request), url, request, this.#maxBytes, deadline, beforeSend);
        const next = followRedirects ? redirected(request, url, response, first) : undefined;
        if (!next) return await unpacked(response, url, this.#maxBytes);
        request = next;
        url = new URL(next.url);
      }
      throw callError(
        'ERR_TOO_MANY_REDIRECTS',
        `The call was redirected more than ${maxRedirects} times, last to ${url.origin}`,
      );
    } catch (thrown) {
      throw toCallError(thrown, url);
    } finally {
      deadline.release();
    }
  }
}
