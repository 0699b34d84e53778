import { FORMAT_VERSION, fromBytes, requireKnownFormat, toBytes } from '@millrace/journal';

export const STREAM = 'MILLRACE_STEPS';
export const CONSUMER = 'workers';
export const STEP_SUBJECTS = 'millrace.step.>';

/** A step that gets no sign of life for this long goes to another worker. */
export const ACK_WAIT_MS = 7000;

/** Each step has its own subject, so that the stream can be asked whether it has one. */
export function stepSubject(journal: string, seq: number): string {
  return `millrace.step.${journal}_${seq}`;
}

export function subjectOf(pattern: string, address?: string): string {
  return address ? `millrace.${pattern}.${address}` : `millrace.${pattern}`;
}

export function encode(data: unknown): Uint8Array {
  return toBytes({ v: FORMAT_VERSION, data });
}

/** Throws `UnknownFormat` for a message of a newer release. */
export function decode(bytes: Uint8Array): unknown {
  return requireKnownFormat(fromBytes(bytes) as { v: number; data: unknown }).data;
}
