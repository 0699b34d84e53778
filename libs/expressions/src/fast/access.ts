import type { JsonObject } from '@millrace/workflow';
import type { Frame } from '../variables/data.ts';
import { View } from '../variables/views.ts';

export interface FastFrame extends Frame {
  variables: JsonObject | undefined;
  /** What went missing, when `MISSING` is thrown. */
  cause: string;
}

/** Its value is JSON data, a `View` or undefined, and never a function: so no operator can run code. */
export type Closure = (frame: FastFrame) => unknown;

// Made once, as an error costs more to make than an expression costs to run.
/** A path went through null or undefined. */
export const MISSING = new Error('A value is missing');
/** This item needs the sandbox. Nothing on the fast path has side effects, so it can start again there. */
export const DEFERRED = new Error('Left to the sandbox');

export function missing(frame: FastFrame, holder: null | undefined, key: string | number): never {
  frame.cause = `Cannot read properties of ${holder} (reading '${key}')`;
  throw MISSING;
}

/** Reads own properties, and the fields of a view. What a prototype would give is left to the sandbox. */
export function member(frame: FastFrame, holder: unknown, key: string | number): unknown {
  if (holder === null || holder === undefined) return missing(frame, holder, key);
  if (Object.hasOwn(holder, key)) return (holder as Record<string, unknown>)[key];
  if (holder instanceof View && key !== '__proto__') {
    const value = (holder as Record<string, unknown>)[key];
    if (typeof value !== 'function') return value;
  }
  if (key in Object(holder)) throw DEFERRED;
  return undefined;
}
