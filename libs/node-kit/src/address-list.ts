import { BlockList, isIP } from 'node:net';

const ENTRY = /^([^/]+)(?:\/(\d{1,3}))?$/;

/** IP addresses and ranges. An IPv4 entry also matches the same address mapped into IPv6. */
export class AddressList {
  readonly #ranges = new BlockList();

  /** Takes `10.1.2.3` or `10.0.0.0/8`, and their IPv6 like. Gives false for anything else. */
  add(entry: string): boolean {
    const [, address = '', prefix] = ENTRY.exec(entry) ?? [];
    const family = isIP(address);
    const bits = family === 4 ? 32 : 128;
    const length = Number(prefix ?? bits);
    if (family === 0 || length > bits) return false;
    this.#ranges.addSubnet(address, length, family === 4 ? 'ipv4' : 'ipv6');
    return true;
  }

  has(address: string): boolean {
    return this.#ranges.check(address, address.includes(':') ? 'ipv6' : 'ipv4');
  }
}
