import type { RunFacts } from '@millrace/expressions/guest';

const RealDate = Date;
const realRandom = Math.random;
export const realNow = Date.now;

let frozen: RunFacts['frozen'];
let place = '';
let readings = 0;
let state: number[] | undefined;

/** Sets what `Date` and `Math.random` give from here on. `at` names the expression and the item. */
export function freeze(to: RunFacts['frozen'], at: string): void {
  frozen = to;
  place = at;
  readings = 0;
  state = undefined;
}

export function installChance(): void {
  // It creeps, so that code which spins until a time has come does end.
  const now = (): number => (frozen ? frozen.now + Math.floor(readings++ / 1000) : realNow());
  RealDate.now = now;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length === 0 ? [now()] : args, newTarget) as object,
  });
  Math.random = () => {
    if (!frozen) return realRandom();
    state ??= seed(`${frozen.seed}:${place}`);
    return ((next(state) >>> 5) * 2 ** 26 + (next(state) >>> 6)) / 2 ** 53;
  };
}

/** Four words that each depend on all of the text, so that the ids of different executions do not collide. */
function seed(text: string): number[] {
  const words = [1, 2, 3, 4];
  for (let at = 0; at < text.length; at++) {
    words[0]! ^= text.charCodeAt(at);
    next(words);
    next(words);
  }
  for (let round = 0; round < 16; round++) next(words);
  return words;
}

/** The sfc32 generator. */
function next(words: number[]): number {
  const [a, b, c, counter] = words as [number, number, number, number];
  const result = (a + b + counter) | 0;
  words[0] = b ^ (b >>> 9);
  words[1] = (c + (c << 3)) | 0;
  words[2] = (((c << 21) | (c >>> 11)) + result) | 0;
  words[3] = (counter + 1) | 0;
  return result;
}
