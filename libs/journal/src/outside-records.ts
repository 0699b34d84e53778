import { randomUUID } from 'node:crypto';
import type { Entry } from '@millrace/engine';
import { type Blobs, jsonReply, type Reply } from '@millrace/node-kit';
import type { Item } from '@millrace/workflow';
import { sealBody } from './body.ts';
import type { Extras } from './extras.ts';
import { type End, FORMAT_VERSION, type JournalRecord, type Next, type OpenRequest, type Origin } from './record.ts';
import { encodeReply } from './reply.ts';

// The records that no step makes. None of them holds a cursor: the next step takes it from the record before.

const LONGEST_MESSAGE = 500;
const QUEUE: Next = { kind: 'queue' };

export interface Start {
  journal: string;
  at: number;
  origin: Origin;
  trigger: string;
  outputs: Item[][];
  request?: OpenRequest;
}

export function startRecord(start: Start, blobs: Blobs): Promise<JournalRecord> {
  const { at, trigger: node, outputs } = start;
  return firstRecord(
    start,
    [{ kind: 'run', job: 0, node, index: 0, startedAt: at, ms: 0, sources: [], outputs }],
    blobs,
  );
}

export async function firstRecord(
  { journal, at, origin, request }: Omit<Start, 'trigger' | 'outputs'>,
  entries: Entry[],
  blobs: Blobs,
): Promise<JournalRecord> {
  const { body, size } = await sealBody({ entries }, blobs);
  return { v: FORMAT_VERSION, journal, seq: 0, at, madeBy: 'trigger', origin, next: QUEUE, request, body, size };
}

/** The record after `last`, with what every record hands on. */
export function recordAfter(
  last: JournalRecord,
  madeBy: JournalRecord['madeBy'],
  now: number,
  next: Next,
): JournalRecord {
  const { journal, seq, at, origin, request, resumed, labels } = last;
  return {
    v: FORMAT_VERSION,
    journal,
    seq: seq + 1,
    at: Math.max(now, at),
    madeBy,
    origin,
    next,
    request,
    resumed,
    labels,
  };
}

export function timerRecord(last: JournalRecord, now: number): JournalRecord {
  return recordAfter(last, 'timer', now, QUEUE);
}

export async function resumeRecord(
  last: JournalRecord,
  now: number,
  outputs: Item[][],
  request: OpenRequest | undefined,
  blobs: Blobs,
): Promise<JournalRecord> {
  return {
    ...recordAfter(last, 'resume', now, QUEUE),
    nonce: randomUUID(),
    resumed: true,
    request: request ?? last.request,
    ...(await sealBody({ entries: [{ kind: 'part', outputs, failures: [] }] }, blobs)),
  };
}

/** A record of a failed journal as its retry holds it: the same entries at the same places, and no consequences. */
export function copyForRetry(record: JournalRecord, journal: string, origin: Origin): JournalRecord {
  const { v, seq, at, madeBy, next, labels, jobs, body, size } = record;
  return { v, journal, seq, at, madeBy, origin, next, labels, jobs, body, size };
}

export function retryRecord(lastCopy: JournalRecord, now: number): JournalRecord {
  return recordAfter(lastCopy, 'retry', now, QUEUE);
}

export function endOf(status: End['status'], message: string, node?: string, beganIn?: string): End {
  return {
    kind: 'end',
    status,
    error: {
      message: message.slice(0, LONGEST_MESSAGE),
      node: node?.slice(0, LONGEST_MESSAGE),
      ...(beganIn && { beganIn: beganIn.slice(0, LONGEST_MESSAGE) }),
    },
  };
}

/** The caller of a webhook is a stranger, so it is not told why. */
export function failureReply(): Reply {
  return jsonReply(500, { message: 'The workflow did not finish' });
}

function endedFromOutside(last: JournalRecord, madeBy: 'stop' | 'crash', now: number, end: End): JournalRecord {
  const { request, ...record } = recordAfter(last, madeBy, now, end);
  return {
    ...record,
    reply: request && { gateway: request.gateway, seq: request.seq, content: encodeReply(failureReply()) },
  };
}

export function stopRecord(last: JournalRecord, now: number, discard?: true): JournalRecord {
  return endedFromOutside(last, 'stop', now, { ...endOf('canceled', 'The execution was stopped'), discard });
}

export function crashRecord(last: JournalRecord, now: number, message: string, discard?: true): JournalRecord {
  const end = { ...endOf('crashed', message), discard };
  const { snapshot, mode } = last.origin;
  const extras: Extras = { failed: [{ snapshot, mode, error: { message: end.error!.message } }] };
  return { ...endedFromOutside(last, 'crash', now, end), extras: JSON.stringify(extras) };
}
