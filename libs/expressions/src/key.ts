import { type JsonObject, NodeError } from '@millrace/workflow';
import { type FastFrame, MISSING } from './fast/access.ts';
import type { Reader } from './reader.ts';
import { compileTemplate } from './template.ts';

/** Gives nothing for an event that lacks any part of the key. Throws `NodeError`. */
export type KeyOf = (json: JsonObject) => string | undefined;

const ONLY_SIMPLE = 'can use only $json, with paths, operators and simple methods';

/**
 * Compiles an expression that names an event, such as `={{ $json.body.id }}`. A gateway evaluates it, and has no
 * sandbox, so it must fit the fast path. Throws `NodeError` for one that does not.
 */
export function compileKey(name: string, source: string): KeyOf {
  const { problem, texts, holes } = compileTemplate(source.replace(/^=/, ''), 'text');
  if (problem) throw new NodeError(problem);
  if (holes.length === 0) throw new NodeError(`"${name}" must be an expression, such as {{ $json.body.id }}`);
  if (
    holes.some(({ fast, script }) => !fast || script.names.some((each) => each.startsWith('$') && each !== '$json'))
  ) {
    throw new NodeError(`"${name}" ${ONLY_SIMPLE}`);
  }
  return (json) => {
    const frame: FastFrame = {
      reader: { json: () => json } as unknown as Reader,
      index: 0,
      variables: undefined,
      cause: '',
    };
    let values: unknown[];
    try {
      values = holes.map(({ fast }) => fast!.run(frame));
    } catch (thrown) {
      if (thrown === MISSING) return undefined;
      throw new NodeError(`"${name}" cannot be worked out for this event: it ${ONLY_SIMPLE}`);
    }
    // Otherwise all events without an id would be taken for one.
    if (values.some((value) => value === undefined || value === null || value === '' || Number.isNaN(value)))
      return undefined;
    return JSON.stringify([texts, values.map((value) => (typeof value === 'number' ? String(value) : value))]);
  };
}
