import { deserialize } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { noteSpent } from '@millrace/node-kit';
import { sqliteDriver } from './driver.ts';
import { type Answer, type Call, send } from './thread-protocol.ts';

// The entry point of the thread that owns the database. See `threadedDriver`.

/** A message of this size carries part of a file, and more of them follow. */
const LARGE_BYTES = 256 * 1024;

type Ports = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;

const driver = sqliteDriver(workerData as string);
const ports = { ...driver, close: { now: () => driver.close() } } as unknown as Ports;
// This heap is so small that a full collection costs little.
const noteMessage = (bytes: number): void => void (bytes > LARGE_BYTES && noteSpent(bytes, 'major'));
const answer = (outcome: Answer): void => noteMessage(send(parentPort!, outcome));

// The driver works before it returns, so each answer is sent before the next call is taken.
parentPort!.on('message', (bytes: Uint8Array) => {
  noteMessage(bytes.length);
  const [port, method, args] = deserialize(bytes) as Call;
  ports[port]![method]!(...args).then(
    (value) => answer({ value }),
    ({ message }: Error) => answer({ error: message }),
  );
});
answer({ value: Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, Object.keys(port)])) });
