import { messageOf } from '@millrace/workflow';
import type { Reference } from 'isolated-vm';
import { type Answer, valueOf } from '../answer.ts';
import type { Reads } from '../calls.ts';
import type { GuestNatives } from '../child/natives.ts';
import type { Turn, Wake } from '../protocol.ts';

type Read = Reference<(text: string) => Promise<string>>;
type Native = (name: string, args: unknown[]) => unknown;

/** What a guest's bundle evaluates to. */
export type Connect = (read: Read, native: Native) => (...wake: Wake) => Turn;

const { parse, stringify } = JSON;
let ask: (text: string) => string;
let callNative: Native;

/** A reference is a way out of the isolate, so it stays in this closure and user code never holds one. */
export function attach(reference: Read, native: Native): void {
  const apply = reference.applySyncPromise.bind(reference);
  ask = (text) => apply(undefined, [text]) as string;
  callNative = native;
  // Their memory is not counted against the isolate's limit, and their callbacks would outlast a task.
  for (const name of ['WebAssembly', 'SharedArrayBuffer', 'Atomics', 'FinalizationRegistry']) {
    Reflect.deleteProperty(globalThis, name);
  }
}

/** For a guest that is not in an isolate. */
export function readThrough(call: (text: string) => string): void {
  ask = call;
}

/** Keeps the last turn for `recall`. What a turn throws fails the task. */
export function turnsOf(take: (wake: Wake) => Turn): (...wake: Wake) => Turn {
  let last: Turn = {};
  return (...wake) => {
    try {
      if (wake[0] !== 'recall') last = take(wake);
    } catch (thrown) {
      last = { failure: messageOf(thrown) };
    }
    return last;
  };
}

export function read<Name extends keyof Reads>(name: Name, ...args: Parameters<Reads[Name]>): ReturnType<Reads[Name]> {
  return valueOf(parse(ask(stringify([name, ...args]))) as Answer) as ReturnType<Reads[Name]>;
}

export const natives = new Proxy({} as GuestNatives, {
  get:
    (_target, name: string) =>
    (...args: unknown[]) =>
      callNative(name, args),
});
