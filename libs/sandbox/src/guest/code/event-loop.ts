import { messageOf } from '@millrace/workflow';
import { type Answer, valueOf } from '../../answer.ts';
import type { Actions } from '../../calls.ts';
import type { Turn, Wake } from '../../protocol.ts';

type Callback = (...args: unknown[]) => unknown;

interface Timer {
  dueAt: number;
  everyMs: number | undefined;
  fire: () => void;
}

const { now } = Date;
const timers = new Map<number, Timer>();
const calls = new Map<number, (answer: Answer) => void>();
let lastId = 0;
/** Filled in as the script goes, and read by the child when all microtasks have run. */
let turn: Turn = {};

/** Gives the script a turn. On `start`, whatever an earlier task left behind is dropped. */
export function takeTurn(wake: Wake, start: (work: string) => Promise<string>): Turn {
  turn = { wakeInMs: undefined };
  if (wake[0] === 'start') {
    timers.clear();
    calls.clear();
    start(wake[1]).then(
      (result) => (turn.result = result),
      (thrown: unknown) => (turn.failure = messageOf(thrown)),
    );
  } else if (wake[0] === 'answer') {
    calls.get(wake[2])?.(JSON.parse(wake[1]) as Answer);
    calls.delete(wake[2]);
  } else {
    fireEarliest();
  }
  announceTimers();
  return turn;
}

export async function act<Name extends keyof Actions>(
  name: Name,
  ...args: Parameters<Actions[Name]>
): Promise<Awaited<ReturnType<Actions[Name]>>> {
  const call = ++lastId;
  const text = JSON.stringify([name, ...args]);
  (turn.calls ??= []).push({ call, text });
  const answer = await new Promise<Answer>((resolve) => calls.set(call, resolve));
  return valueOf(answer) as Awaited<ReturnType<Actions[Name]>>;
}

export const TIMERS = {
  setTimeout: (callback: Callback, ms?: unknown, ...args: unknown[]): number => schedule(callback, args, ms, false),
  setInterval: (callback: Callback, ms?: unknown, ...args: unknown[]): number => schedule(callback, args, ms, true),
  setImmediate: (callback: Callback, ...args: unknown[]): number => schedule(callback, args, 0, false),
  clearTimeout: cancel,
  clearInterval: cancel,
  clearImmediate: cancel,
};

function schedule(callback: Callback, args: unknown[], ms: unknown, repeats: boolean): number {
  if (typeof callback !== 'function') throw new TypeError('A timer needs a function to call');
  const delayMs = Math.max(Number(ms) || 0, 0);
  timers.set(++lastId, {
    dueAt: now() + delayMs,
    everyMs: repeats ? delayMs : undefined,
    fire: () => callback(...args),
  });
  turn.wakeInMs = Math.min(turn.wakeInMs ?? Infinity, delayMs);
  return lastId;
}

function cancel(id: number): void {
  timers.delete(id);
}

function earliest(): [number, Timer] | undefined {
  let found: [number, Timer] | undefined;
  for (const entry of timers) if (!found || entry[1].dueAt < found[1].dueAt) found = entry;
  return found;
}

/** One at a time, so that the microtasks of each run before the next. */
function fireEarliest(): void {
  const [id, timer] = earliest() ?? [];
  if (id === undefined || !timer || timer.dueAt > now()) return;
  if (timer.everyMs === undefined) timers.delete(id);
  else timer.dueAt = now() + timer.everyMs;
  timer.fire();
}

function announceTimers(): void {
  const [, timer] = earliest() ?? [];
  if (timer) turn.wakeInMs = Math.max(timer.dueAt - now(), 0);
}
