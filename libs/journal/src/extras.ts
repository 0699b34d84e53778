import type { Failure } from '@millrace/engine';
import type { Item, Json, JsonObject } from '@millrace/workflow';
import type { Mode } from './record.ts';

export interface DetachedJob {
  job: number;
  workflowId: string;
  snapshot: string;
  trigger: string;
  items: Item[];
}

/** A job that failed, for its workflow's error workflow. */
export interface FailedJob {
  snapshot: string;
  mode: Mode;
  error: Failure;
  node?: string;
}

/** One key of a workflow's static data. Without a value the key is deleted. */
export interface StaticValue {
  workflowId: string;
  scope: string;
  key: string;
  value?: Json;
  /** A write replaces only a value whose stamp is not higher, so a replayed record undoes nothing newer. */
  stamp: number;
}

/** Static data as workflows see it: an object for each scope. */
export function scopesOf(values: StaticValue[]): Record<string, JsonObject> {
  const present = values.filter(({ value }) => value !== undefined);
  const scopes = [...Map.groupBy(present, ({ scope }) => scope)];
  return Object.fromEntries(
    scopes.map(([scope, keys]) => [scope, Object.fromEntries(keys.map(({ key, value }) => [key, value!]))]),
  );
}

/** What a record leads to beyond its own journal. */
export interface Extras {
  detached?: DetachedJob[];
  failed?: FailedJob[];
  staticData?: StaticValue[];
}
