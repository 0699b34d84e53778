import { messageOf, NodeError, Outage } from '@millrace/node-kit';

/** A call that gave no usable reply. Messages name at most an origin, as a path or a query may hold a secret. */
export function callError(code: string, message: string, description?: string): NodeError {
  return new NodeError(message, { description, value: { message, code } });
}

const REASONS = new Map([
  ['ECONNREFUSED', 'the connection was refused'],
  ['ECONNRESET', 'the connection was cut'],
  ['UND_ERR_SOCKET', 'the connection closed before the reply was complete'],
  ['UND_ERR_CONNECT_TIMEOUT', 'no connection could be made in time'],
  ['ENOTFOUND', 'its name does not resolve'],
  ['EAI_AGAIN', 'the name server did not answer'],
]);

/** What the network or the HTTP parser threw, as a failure of the call. The store's outage is none. */
export function toCallError(thrown: unknown, { origin }: URL): NodeError | Outage {
  if (thrown instanceof NodeError || thrown instanceof Outage) return thrown;
  const { code = 'ERR_NETWORK' } = thrown as NodeJS.ErrnoException;
  return callError(code, `The call to ${origin} failed: ${REASONS.get(code) ?? (messageOf(thrown) || code)}`);
}
