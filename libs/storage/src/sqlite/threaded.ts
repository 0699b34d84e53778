import { deserialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Driver } from '../ports.ts';
import { type Answer, type Call, send, type Shape } from './thread-protocol.ts';

/** It keeps nothing between calls. */
const YOUNG_GENERATION_MB = 4;

/** The SQLite driver on a thread of its own, so that neither its work nor its waits for the disk hold up requests. */
export async function threadedDriver(entryPoint: string, file: string): Promise<Driver> {
  const thread = new Worker(entryPoint, {
    workerData: file,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  const waiting: PromiseWithResolvers<unknown>[] = [];
  let end: Error | undefined;
  const nextAnswer = (): Promise<unknown> => waiting[waiting.push(Promise.withResolvers()) - 1]!.promise;
  const call = (...message: Call): Promise<unknown> => {
    if (end) return Promise.reject(end);
    send(thread, message);
    return nextAnswer();
  };
  thread
    .on('message', (bytes: Uint8Array) => {
      const answer = deserialize(bytes) as Answer;
      if ('error' in answer) waiting.shift()!.reject(new Error(answer.error));
      else waiting.shift()!.resolve(answer.value);
    })
    .on('error', (error: Error) => (end = error))
    .on('exit', () => {
      end ??= new Error('The database is closed');
      for (const { reject } of waiting.splice(0)) reject(end);
    });

  const ports = Object.entries((await nextAnswer()) as Shape).map(([port, methods]) => [
    port,
    Object.fromEntries(methods.map((method) => [method, (...args: unknown[]) => call(port, method, args)])),
  ]);
  const close = async (): Promise<void> => {
    await call('close', 'now', []);
    await thread.terminate();
  };
  return { ...(Object.fromEntries(ports) as Driver), isRemote: true, close };
}
