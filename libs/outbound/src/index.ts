export type { Lookup } from './egress-guard.ts';
export { Outbound, type OutboundOptions } from './outbound.ts';
