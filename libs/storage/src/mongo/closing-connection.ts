import type { Socket } from 'node:net';
// @ts-expect-error The driver publishes no types for its connection.
import driver from 'mongodb/lib/cmap/connection.js';

const { Connection } = driver as { Connection: new (socket: Socket, options: object) => object };

/**
 * A command that is written after its socket has ended, but before `close`, waits for `drain` with no time limit. One
 * such command would hold its batcher for ever. Once woken, the driver sees that the connection is closed, and throws.
 */
export class ClosingConnection extends Connection {
  constructor(socket: Socket, options: object) {
    super(socket, options);
    socket.once('close', () => socket.emit('drain'));
  }
}
