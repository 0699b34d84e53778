import type { Chance } from './chance.ts';
import { clock, type Process } from './clock.ts';

/** How long faults go on. The longer storm also strikes what mends the first ones. */
const STORMS_MS = [4000, 16_000];
/** Fewer than it takes to give a step up as poison. */
const MOST_CRASHES = 5;

/** Each fault's probability at one opportunity, in a run that has it. */
const RATES = {
  crash: 0.004,
  freeze: 0.001,
  slow: 0.02,
  drop: 0.05,
  duplicate: 0.05,
  refuse: 0.02,
  unknownOutcome: 0.04,
  rollBack: 0.1,
  wipe: 0.03,
};
export type Fault = keyof typeof RATES;

/** Calls at which a fault matters most. Polling far outnumbers them, so each run aims one kind of fault at one. */
const TARGETS = [
  /^gateway.* (executions.insert|keys.claim)/,
  /^gateway.* (records.insert|executions.(advance|patch))/,
  /^orchestrator.* records.insert/,
  /^orchestrator.* (executions.insert|timers.add)/,
  /^orchestrator.* (publish|executions.advance)/,
  /^orchestrator.* (cells.swap|executions.move|timers.remove)/,
  /^worker.* (commit|http|ack)/,
  /^worker.* counters.add/,
];
const AIMED_FAULTS: Fault[] = ['crash', 'crash', 'crash', 'freeze', 'slow', 'refuse', 'unknownOutcome'];
const AIMED_RATES = [0.3, 0.3, 0.85];

/** Decides what goes wrong. A run has about half of the kinds, since one kind can hide another. */
export class Faults {
  onCrash: (process: Process) => void = () => {};
  #stormMs: number;
  readonly #rates: Partial<typeof RATES>;
  readonly #target: RegExp;
  readonly #aimed: Fault;
  readonly #aimedRate: number;
  #crashes = 0;

  constructor(
    readonly chance: Chance,
    isCalm: boolean,
    readonly note: (line: string) => void,
  ) {
    this.#rates = Object.fromEntries(Object.entries(RATES).filter(() => chance.happens(0.5)));
    this.#stormMs = isCalm ? 0 : chance.pick(STORMS_MS);
    this.#target = chance.pick(TARGETS);
    this.#aimed = chance.pick(AIMED_FAULTS);
    this.#aimedRate = chance.pick(AIMED_RATES);
  }

  strikes(fault: Fault, where: string): boolean {
    if (clock.now >= this.#stormMs) return false;
    const isAimed = fault === this.#aimed && this.#target.test(where);
    const strikes = this.chance.happens(isAimed ? this.#aimedRate : (this.#rates[fault] ?? 0));
    if (strikes) this.note(`FAULT ${fault}: ${where}`);
    return strikes;
  }

  calmDown(): void {
    this.#stormMs = 0;
  }

  /** One way through the network. No two take the same time for sure, so messages pass each other. */
  latency(where: string): number {
    return this.strikes('slow', where) ? this.chance.between(20, 2500) : this.chance.between(1, 4);
  }

  /** Every call out of a process goes through here. The process may die just before it leaves, or just after. */
  leaves(process: Process, call: string): boolean {
    if (process.isDead) return false;
    const where = `${process.name} ${call}`;
    if (this.strikes('freeze', where)) process.frozenUntil = clock.now + this.chance.pick([500, 3000, 9000]);
    if (this.#crashes === MOST_CRASHES || !this.strikes('crash', where)) return true;
    this.#crashes++;
    process.isDead = true;
    this.onCrash(process);
    return this.chance.happens(0.6);
  }
}
