import { isObject, type Json, type JsonObject } from '@millrace/workflow';
import type { Frame } from './data.ts';

/** `$parameter`: the node's parameters, and under `&name` those beside the one that is being evaluated. */
export function ownParameters({ reader, parameter = '' }: Frame): JsonObject {
  const all = reader.nodeParameters(reader.facts.nodeName);
  const path = (parameter.match(/[^.[\]]+/g) ?? []).slice(0, -1);
  const level = path.reduce<Json | undefined>((holder, key) => (holder as JsonObject | undefined)?.[key], all);
  const shown = { ...all };
  if (!isObject(level)) return shown;
  for (const [name, value] of Object.entries(level)) Object.defineProperty(shown, `&${name}`, { value });
  return shown;
}
