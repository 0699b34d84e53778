import { Draft, fieldNames, isObject, type Json, type JsonObject, readField, setOwn } from '@millrace/node-kit';
import { contentKey } from '../lists/content-key.ts';
import { fuzzy } from '../merge/matching.ts';
import type { CompareParameters } from './description.ts';

/** Judges two items that match. */
export class Comparer {
  readonly #skipped: string[];
  readonly #dotNotation: boolean;

  constructor(
    private readonly parameters: CompareParameters,
    private readonly isFuzzy: boolean,
  ) {
    this.#skipped = fieldNames(parameters.options.skipFields);
    this.#dotNotation = !parameters.options.disableDotNotation;
  }

  areSame(a: JsonObject, b: JsonObject): boolean {
    const [left, right] = [this.#compared(a), this.#compared(b)];
    return keysOf(left, right).every((key) => this.#equal(own(left, key), own(right, key)));
  }

  /** One object that draws on both. */
  combine(a: JsonObject, b: JsonObject): JsonObject {
    if (this.parameters.resolve !== 'mix') return this.#report(a, b);
    return this.parameters.preferWhenMix === 'input2' ? this.#mix(b, a) : this.#mix(a, b);
  }

  #mix(preferred: JsonObject, other: JsonObject): JsonObject {
    const draft = new Draft(preferred, this.#dotNotation);
    for (const field of fieldNames(this.parameters.exceptWhenMix)) draft.set(field, this.#read(other, field));
    return draft.json;
  }

  #report(a: JsonObject, b: JsonObject): JsonObject {
    const matched = this.parameters.mergeByFields.values ?? [];
    const keys = Object.fromEntries(matched.map(({ field1 }) => [field1, this.#read(a, field1)]));
    const [left, right] = [this.#compared(a), this.#compared(b)];
    const same: JsonObject = {};
    const different: JsonObject = {};
    const skipped: JsonObject = {};
    for (const key of keysOf(a, b)) {
      const [inputA = null, inputB = null] = [own(a, key), own(b, key)];
      if (this.#equal(own(a, key), own(b, key))) setOwn(same, key, inputA);
      else if (this.#skipped.includes(key)) setOwn(skipped, key, { inputA, inputB });
      else {
        const both = { inputA: own(left, key) ?? null, inputB: own(right, key) ?? null };
        setOwn(different, key, both);
        const inner = this.#skipped.filter((field) => this.#dotNotation && field.startsWith(`${key}.`));
        if (inner.length > 0) setOwn(skipped, key, { inputA: pick(a, inner, key), inputB: pick(b, inner, key) });
      }
    }
    return { keys, same, different, ...(Object.keys(skipped).length > 0 && { skipped }) };
  }

  #compared(json: JsonObject): JsonObject {
    if (this.#skipped.length === 0) return json;
    const draft = new Draft(json, this.#dotNotation);
    for (const field of this.#skipped) draft.remove(field);
    return draft.json;
  }

  #read(json: JsonObject, field: string): Json {
    return readField(json, field, this.#dotNotation) ?? null;
  }

  #equal(a: Json | undefined, b: Json | undefined): boolean {
    if (a === b) return true;
    if (a === undefined || b === undefined) return false;
    return this.isFuzzy ? contentKey(fuzzy(a)) === contentKey(fuzzy(b)) : contentKey(a) === contentKey(b);
  }
}

function keysOf(a: JsonObject, b: JsonObject): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

function own(json: JsonObject, key: string): Json | undefined {
  return readField(json, key, false);
}

/** What lies under `key` when only these fields are kept. */
function pick(json: JsonObject, fields: string[], key: string): Json {
  const draft = new Draft();
  for (const field of fields) draft.set(field, readField(json, field));
  return isObject(own(json, key)) ? (own(draft.json, key) ?? null) : null;
}
