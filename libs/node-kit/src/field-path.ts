import { type Json, type JsonObject, MAX_JSON_DEPTH, NodeError } from '@millrace/workflow';

// A field's name is a path: `user.city`, `list[1]`, `list.1` or `q['x.y']`. Where the object has a key that is the
// whole name, that key is meant, so that a field which a node stored as "deep.list" can be named again.

/** The nulls that one object may gain from indexes past the end of an array. Names can come from data. */
const MAX_PADDING = 10_000;

const IS_PATH = /[.[]/;
const SEGMENT = /\['([^']*)'\]|\["([^"]*)"\]|[^.[\]]+/g;
const INDEX = /^(?:0|[1-9]\d*)$/;

type Container = JsonObject | Json[];

/** The keys that a name leads through. There is at least one. */
function pathOf(name: string): string[] {
  if (!name.includes('[')) return name.split('.');
  const keys = Array.from(name.matchAll(SEGMENT), ([bare, single, double]) => single ?? double ?? bare);
  return keys.length > 0 ? keys : [name];
}

/** What follows the last dot: the name that a nested field takes when it is lifted out. */
export function lastPartOf(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The names in a list parameter, which is text with commas or, from an expression, an array. */
export function fieldNames(list: unknown = ''): string[] {
  const names: unknown = typeof list === 'string' ? list.split(',') : list;
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string')) {
    throw new NodeError('A list of field names must be text with commas between the names, or an array of text');
  }
  return names.map((name) => name.trim()).filter((name) => name !== '');
}

/** Reads own properties only. */
export function readField(json: JsonObject, name: string, dotNotation = true): Json | undefined {
  if (Object.hasOwn(json, name)) return json[name];
  if (!dotNotation || !IS_PATH.test(name)) return undefined;
  let value: Json | undefined = json;
  for (const key of pathOf(name)) value = childOf(value, key);
  return value;
}

/** Assigns a key as plain data, even `__proto__`. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A changed copy of an object. Only what lies on a changed path is copied, and only once; the rest is shared. */
export class Draft {
  readonly json: JsonObject;
  readonly #dotNotation: boolean;
  #copies: Set<Container> | undefined;
  #padding = 0;

  constructor(base?: JsonObject, dotNotation = true) {
    this.json = { ...base };
    this.#dotNotation = dotNotation;
  }

  /** Builds the objects and arrays on the way, in place of any scalar there. `undefined` leaves the key out. */
  set(name: string, value: Json | undefined): void {
    if (!this.#dotNotation || !IS_PATH.test(name) || Object.hasOwn(this.json, name)) {
      return this.#put(this.json, name, value, name);
    }
    const path = pathOf(name);
    if (path.length > MAX_JSON_DEPTH) {
      throw new NodeError(`A field's name leads more than ${MAX_JSON_DEPTH} levels deep`);
    }
    let parent: Container = this.json;
    for (let depth = 0; depth < path.length - 1; depth++) {
      const child = this.#writable(childOf(parent, path[depth]!), path[depth + 1]!);
      this.#put(parent, path[depth]!, child, name);
      parent = child;
    }
    this.#put(parent, path.at(-1)!, value, name);
  }

  /** An element of an array becomes null, so that the others keep their indexes. */
  remove(name: string): void {
    if (readField(this.json, name, this.#dotNotation) !== undefined) this.set(name, undefined);
  }

  #writable(value: Json | undefined, nextKey: string): Container {
    this.#copies ??= new Set();
    let copy: Container;
    if (typeof value !== 'object' || value === null) copy = INDEX.test(nextKey) ? [] : {};
    else if (this.#copies.has(value)) return value;
    else copy = Array.isArray(value) ? [...value] : { ...value };
    this.#copies.add(copy);
    return copy;
  }

  #put(parent: Container, key: string, value: Json | undefined, name: string): void {
    if (!Array.isArray(parent)) {
      if (value === undefined) delete parent[key];
      else setOwn(parent, key, value);
      return;
    }
    const description = 'Change the name, or turn off dot notation to use it as one key.';
    if (!INDEX.test(key)) throw new NodeError(`The field "${name}" gives an array the key "${key}"`, { description });
    const index = Number(key);
    this.#padding += Math.max(0, index - parent.length);
    if (this.#padding > MAX_PADDING) {
      throw new NodeError(`The field "${name}" would pad arrays with more than ${MAX_PADDING} nulls`, { description });
    }
    while (parent.length < index) parent.push(null);
    parent[index] = value ?? null;
  }
}

/** A copy with one field set. */
export function withField(json: JsonObject, name: string, value: Json | undefined): JsonObject {
  const draft = new Draft(json);
  draft.set(name, value);
  return draft.json;
}

function childOf(parent: Json | undefined, key: string): Json | undefined {
  if (parent === undefined || parent === null) return undefined;
  return Object.hasOwn(parent as object, key) ? (parent as JsonObject)[key] : undefined;
}
