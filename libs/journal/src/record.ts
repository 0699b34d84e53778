import type { Answer } from '@millrace/node-kit';
import type { TraceRef } from '@millrace/telemetry';
import { Packr } from 'msgpackr';
import { type Payload, weightOf } from './payload.ts';

/** The format of records, of messages and of the store. */
export const FORMAT_VERSION = 1;

export const FINAL_STATUSES = ['success', 'error', 'canceled', 'crashed'] as const;
export const OPEN_STATUSES = ['new', 'running', 'waiting'] as const;
export const FAILED_STATUSES = ['error', 'canceled', 'crashed'] as const;
export type FinalStatus = (typeof FINAL_STATUSES)[number];
export type Status = FinalStatus | (typeof OPEN_STATUSES)[number];
export type Mode = 'webhook' | 'trigger' | 'error' | 'integrated' | 'retry' | 'manual';

export function isFinal(status: Status): status is FinalStatus {
  return FINAL_STATUSES.some((final) => final === status);
}

/** The same in every record of a journal. */
export interface Origin {
  workflowId: string;
  snapshot: string;
  mode: Mode;
  /** The error workflows that led to this execution. None of them is started again. */
  handlers?: string[];
  retryOf?: string;
  /** The latest failed executions that this retry goes on from. Its success mends them. */
  earlier?: string[];
  /** The execution whose idempotency keys this retry uses. Its success mends that too. */
  firstTry?: string;
  /** A manual run, or what follows from one. It calls drafts, and leaves no trace in what production reads. */
  isTest?: true;
  /** Stands for the value of the workflow's `concurrencyKey`. */
  key?: string;
  trace?: TraceRef;
}

/** A request that a gateway holds until the workflow answers it. */
export interface OpenRequest {
  gateway: string;
  /** The record that brought it. */
  seq: number;
  answer: Exclude<Answer, { by: 'gateway' }>;
}

export interface Waitpoint {
  kind: 'wait';
  until?: number;
  /** Shown as `waiting`, not `running`. */
  suspended: boolean;
  /** The node that takes a resume request, with its parameters evaluated. */
  webhook?: { snapshot: string; node: string; parameters: object };
}

export interface End {
  kind: 'end';
  status: FinalStatus;
  /** Why it did not succeed, in short. */
  /** `beganIn` is the node of a sub-workflow where it began. */
  error?: { message: string; node?: string; beganIn?: string };
  /** The workflow's settings say to keep nothing of it. */
  discard?: true;
}

/** After `queue` the journal needs a slot in its lane; after `step` it has one. */
export type Next = { kind: 'queue' } | { kind: 'step' } | Waitpoint | End;

/** One committed step, or one event from outside. It never changes. */
export interface JournalRecord {
  v: number;
  journal: string;
  seq: number;
  at: number;
  madeBy: 'trigger' | 'step' | 'timer' | 'resume' | 'stop' | 'crash' | 'retry';
  /** Makes the records of two equal resume requests differ, so that only one of them wins. */
  nonce?: string;
  origin: Origin;
  next: Next;
  request?: OpenRequest;
  /** A request has resumed the journal, here or earlier. */
  resumed?: true;
  /** The execution's custom data; see `labelOf`. */
  labels?: string[];
  /** `content` is a `StoredReply`. */
  reply?: { gateway: string; seq: number; content: Payload };
  /** `Extras`. */
  extras?: Payload;
  /** A list of `JobEvent`s. They are apart from the body, so the tree of jobs can be read without any items. */
  jobs?: Payload;
  /** A `Body`, and the length of its JSON. */
  body?: Payload;
  size?: number;
}

/** Plain MessagePack, which any language can read. */
const codec = new Packr({ useRecords: false, mapsAsObjects: true, skipValues: [undefined], variableMapSize: true });

export function toBytes(value: unknown): Buffer {
  return codec.pack(value);
}

export function fromBytes(bytes: Uint8Array): unknown {
  return codec.unpack(bytes);
}

/** Made by a newer release. It is left for a process that knows it, and is never failed. */
export class UnknownFormat extends Error {
  constructor(version: unknown) {
    super(`Format version ${String(version)} is not known to this release, which reads version ${FORMAT_VERSION}`);
  }
}

export function requireKnownFormat<T extends { v: number }>(value: T): T {
  if (value.v !== FORMAT_VERSION) throw new UnknownFormat(value.v);
  return value;
}

export function decodeRecord(bytes: Uint8Array): JournalRecord {
  return requireKnownFormat(fromBytes(bytes) as JournalRecord);
}

const HEADER_BYTES = 5120;
/** The most that a waitpoint's parameters, or a request's way of answering, may take as JSON. */
export const LARGEST_HEADER_PART = 32 * 1024;

/** At least the bytes that a record takes in a message. */
export function recordWeight({ body, jobs, extras, reply, next, request }: JournalRecord): number {
  const isLarge =
    (next.kind === 'wait' && next.webhook) || (request?.answer.by === 'lastNode' && request.answer.headers);
  return (
    HEADER_BYTES +
    (isLarge ? 2 * LARGEST_HEADER_PART : 0) +
    weightOf(body) +
    weightOf(jobs) +
    weightOf(extras) +
    weightOf(reply?.content)
  );
}
