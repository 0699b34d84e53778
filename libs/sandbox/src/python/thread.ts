// The entry of a Python thread. It takes one `CodeWork` at a time.

import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { messageOf } from '@millrace/workflow';
import { readThrough } from '../guest/host.ts';
import type { CodeWork, Limits, Turn } from '../protocol.ts';
import { runPython } from './run.ts';

export interface ThreadData {
  limits: Limits;
  /** Where the answer to a read arrives, and the flag that is raised when it has. */
  answers: MessagePort;
  answered: Int32Array;
}

/** An empty turn says that the thread is ready. */
export type FromThread = Turn | { read: string };

const { limits, answers, answered } = workerData as ThreadData;
const post = (message: FromThread): void => parentPort!.postMessage(message);

readThrough((read) => {
  Atomics.store(answered, 0, 0);
  post({ read });
  Atomics.wait(answered, 0, 0);
  return receiveMessageOnPort(answers)!.message as string;
});

parentPort!.on('message', (work: string) => {
  try {
    post({ result: JSON.stringify(runPython(JSON.parse(work) as CodeWork, limits)) });
  } catch (thrown) {
    post({ failure: messageOf(thrown) });
  }
});
post({});
