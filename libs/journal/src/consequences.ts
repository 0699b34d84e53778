import { recordId } from './ids.ts';
import type { JournalRecord, Origin, Status } from './record.ts';
import { causeOf } from './search-terms.ts';

/** How long an execution that is not to be kept stays, unlisted, so that late duplicates and held requests find it. */
export const DISCARD_AFTER_MS = 60_000;
const SIDING_MARK = '~';
/** Shared by all manual runs, so that a workflow's backlog or pause does not hold them up. */
export const TEST_LANE = 'manual';

/** At `dueAt` an orchestrator looks at the journal and does whatever it needs then. */
export interface Timer {
  id: string;
  journal: string;
  dueAt: number;
}

/** It applies only to a row with a lower `seq`. Fields that are left out are removed from the row, and a final status removes its `key`. */
export interface StatusUpdate {
  journal: string;
  seq: number;
  status: Status;
  /** Set while the journal needs or holds a slot. */
  lane?: string;
  waitTill?: number;
  stoppedAt?: number;
  failedNode?: string;
  failure?: string;
  /** These two are never removed. */
  labels?: string[];
  unlisted?: true;
  /** Once its slot is given back, only the row shows that the journal holds its concurrency key. */
  holdsKey?: true;
}

/** The sweeper repeats an update that takes a row out of its lane, unless others have relied on it meanwhile. */
export function mustBeDurable({ lane, holdsKey }: StatusUpdate): boolean {
  return lane !== undefined || holdsKey === true;
}

/** What follows from a record besides its `extras` and `reply`, in the order in which it is carried out. */
export interface Consequences {
  timer?: Timer;
  /** The executions that this one has mended. */
  mends?: string[];
  publishStep?: true;
  status?: StatusUpdate;
  slot?: 'request' | 'release';
}

export function laneOf({ origin }: JournalRecord): string {
  return origin.isTest ? TEST_LANE : origin.workflowId;
}

/** Where a lane's rows wait while their concurrency key is in use, so that they hold up no other. */
export function sidingOf(lane: string): string {
  return lane + SIDING_MARK;
}

/** A lane itself, or the one that a siding belongs to. */
export function mainLaneOf(name: string): string {
  return name.endsWith(SIDING_MARK) ? name.slice(0, -1) : name;
}

function mendedBy({ retryOf, firstTry, earlier = [] }: Origin): string[] {
  return [...new Set([retryOf, firstTry, ...earlier])].filter((id) => id !== undefined);
}

/** A pure function of the record, so anyone may carry it out, any number of times. */
export function consequencesOf(record: JournalRecord): Consequences {
  const { journal, seq, at, next, origin, labels } = record;
  const timerAt = (dueAt: number): Timer => ({ id: recordId(journal, seq), journal, dueAt });
  switch (next.kind) {
    case 'step':
      return { publishStep: true };
    case 'queue':
      return {
        status: seq > 0 ? { journal, seq, status: 'running', lane: laneOf(record) } : undefined,
        slot: 'request',
      };
    case 'wait':
      return {
        timer: next.until === undefined ? undefined : timerAt(next.until),
        status: {
          journal,
          seq,
          ...(next.suspended ? { status: 'waiting', waitTill: next.until } : { status: 'running' }),
          labels,
          holdsKey: origin.key ? true : undefined,
        },
        slot: 'release',
      };
    case 'end':
      return {
        timer: next.discard && timerAt(at + DISCARD_AFTER_MS),
        mends: next.status === 'success' && origin.retryOf ? mendedBy(origin) : undefined,
        status: {
          journal,
          seq,
          status: next.status,
          stoppedAt: at,
          failedNode: next.error?.node,
          failure: next.error && (next.error.beganIn ? `${next.error.beganIn}: ` : '') + causeOf(next.error.message),
          labels,
          unlisted: next.discard,
        },
        slot: 'release',
      };
  }
}
