import { createRequire } from 'node:module';
import type { Socket } from 'node:net';

type ConnectionType = new (socket: Socket, options: object) => object;

/**
 * The driver lets a command that is written just as its socket ends wait for `drain` for ever, so `close` wakes it.
 * The store does the same for the bundle's copy of the driver; this must extend the installed one.
 */
export function closingConnection(): ConnectionType {
  const load = createRequire(import.meta.url);
  const { Connection } = load('mongodb/lib/cmap/connection.js') as { Connection: ConnectionType };
  return class extends Connection {
    constructor(socket: Socket, options: object) {
      super(socket, options);
      socket.once('close', () => socket.emit('drain'));
    }
  };
}
