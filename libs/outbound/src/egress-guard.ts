import type { LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { AddressList, type Network, NodeError } from '@millrace/node-kit';
import { callError } from './call-error.ts';
import { isPublicAddress } from './public-address.ts';

/** Every address of a name. */
export type Lookup = (hostname: string) => Promise<LookupAddress[]>;

/** The last label starts with a letter, so that a mistyped address is not taken for a name. */
const HOST_NAME = /^(?:[\w-]+\.)*[a-z][\w-]*\.?$/i;

/**
 * Keeps workflows away from addresses that are not public. A name is judged by the very answer that the socket then
 * connects to, so a name server cannot say one thing to the check and another to the connection.
 */
export class EgressGuard implements Network {
  readonly #names = new Set<string>();
  readonly #addresses = new AddressList();
  readonly #lookup: Lookup;

  constructor(allow: string[], lookup: Lookup) {
    this.#lookup = lookup;
    for (const entry of allow) {
      if (this.#addresses.add(entry)) continue;
      if (!HOST_NAME.test(entry)) {
        throw new Error(
          `MILLRACE_EGRESS_ALLOW: ${JSON.stringify(entry)} is not a host name, an IP address or a range such as 10.0.0.0/8`,
        );
      }
      this.#names.add(canonical(entry));
    }
  }

  /** A socket looks up no host that is an address already. `URL` has brought its spelling to the one normal form. */
  checkLiteral({ hostname }: URL): void {
    const address = literalOf(hostname);
    if (address && !this.#permits(address)) throw refusal(hostname);
  }

  to(host: string): ReturnType<Network['to']> {
    if (isIP(host)) {
      if (!this.#permits(host)) throw refusal(host);
    } else if (!HOST_NAME.test(host)) {
      // Client libraries take a path for a local socket, and nothing for this machine.
      throw new NodeError('The host must be a name or an IP address, without a scheme, a port or a path');
    }
    return { host, lookup: this.lookup };
  }

  async resolve(host: string): Promise<string> {
    this.to(host);
    if (isIP(host)) return host;
    const found = await this.#reachable(host);
    return (found.find(({ family }) => family === 4) ?? found[0]!).address;
  }

  /** For a host that a proxy will look up: it may pick any of the addresses, so all must pass. */
  async checkName({ hostname }: URL): Promise<void> {
    if (literalOf(hostname) || this.#names.has(canonical(hostname))) return;
    const found = await this.#lookup(hostname);
    if (!found.every(({ address }) => this.#permits(address))) throw refusal(hostname);
  }

  /** For sockets: gives only the addresses that may be reached. */
  readonly lookup: LookupFunction = (hostname, { all }, callback) => {
    this.#reachable(hostname).then(
      (found) => (all ? callback(null, found) : callback(null, found[0]!.address, found[0]!.family)),
      (error: Error) => callback(error, []),
    );
  };

  async #reachable(hostname: string): Promise<LookupAddress[]> {
    const isListed = this.#names.has(canonical(hostname));
    const found = (await this.#lookup(hostname)).filter(({ address }) => isListed || this.#permits(address));
    if (found.length === 0) throw refusal(hostname);
    return found;
  }

  #permits(address: string): boolean {
    return this.#addresses.has(address) || isPublicAddress(address);
  }
}

function canonical(name: string): string {
  return name.toLowerCase().replace(/\.$/, '');
}

function literalOf(hostname: string): string | undefined {
  if (hostname.startsWith('[')) return hostname.slice(1, -1);
  return isIP(hostname) ? hostname : undefined;
}

function refusal(hostname: string): NodeError {
  return callError(
    'ERR_EGRESS_REFUSED',
    `${hostname} is not on the public internet. To let workflows reach it, add it to MILLRACE_EGRESS_ALLOW`,
  );
}
