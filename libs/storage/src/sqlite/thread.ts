import { deserialize, serialize } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { sqliteDriver } from './driver.ts';
import type { Answer, Call } from './thread-protocol.ts';

// The entry point of the thread that owns the database. See `threadedDriver`.

type Ports = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;

const driver = sqliteDriver(workerData as string);
const ports = { ...driver, close: { now: () => driver.close() } } as unknown as Ports;
const answer = (outcome: Answer): void => parentPort!.postMessage(serialize(outcome));

// The driver works before it returns, so each answer is sent before the next call is taken.
parentPort!.on('message', (bytes: Uint8Array) => {
  const [port, method, args] = deserialize(bytes) as Call;
  ports[port]![method]!(...args).then(
    (value) => answer({ value }),
    ({ message }: Error) => answer({ error: message }),
  );
});
answer({ value: Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, Object.keys(port)])) });
