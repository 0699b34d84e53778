import type { IncomingMessage } from 'node:http';
import { AddressList } from '@millrace/node-kit';
import proxyaddr from '@fastify/proxy-addr';

/** Whether an address is one of the operator's proxies, whose `X-Forwarded-For` is believed. */
export function proxyTrust(trustedProxies: string[]): (address: string) => boolean {
  const proxies = new AddressList();
  for (const entry of trustedProxies) {
    if (!proxies.add(entry)) throw new Error(`MILLRACE_TRUSTED_PROXIES: "${entry}" is not an IP address or range`);
  }
  return (address) => proxies.has(address);
}

/** The nearest address that is not a trusted proxy's. What a sender claims beyond that is ignored. */
export function senderOf(request: IncomingMessage, isProxy: (address: string) => boolean): string {
  return request.socket.remoteAddress ? proxyaddr(request, isProxy) : '';
}
