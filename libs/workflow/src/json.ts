export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** Levels of arrays and objects that JSON from outside may have. */
export const MAX_JSON_DEPTH = 500;

const INTEGER = /^-?\d+$/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Parses JSON from outside. An integer that a double cannot hold becomes a string of the same digits. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (text.length > MAX_JSON_DEPTH * 2 && typeof value === 'object' && value && isDeeperThan(value, MAX_JSON_DEPTH)) {
    throw new SyntaxError(`The JSON is nested more than ${MAX_JSON_DEPTH} levels deep`);
  }
  // A reviver makes parsing several times slower, so it is used only where digits may have been lost.
  return hasHugeNumber(value) ? (JSON.parse(text, keepDigits) as Json) : value;
}

function hasHugeNumber(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object') return false;
  if (Array.isArray(value)) return value.some(hasHugeNumber);
  for (const key in value) if (hasHugeNumber(value[key]!)) return true;
  return false;
}

function keepDigits(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return typeof value === 'number' && !Number.isSafeInteger(value) && INTEGER.test(source) ? source : value;
}

/** It sees every new item, so it allocates nothing. */
export function isDeeperThan(value: object, levels: number): boolean {
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (const each of value as unknown[])
      if (typeof each === 'object' && each && isDeeperThan(each, levels - 1)) return true;
    return false;
  }
  for (const key in value) {
    const each = (value as Record<string, unknown>)[key];
    if (typeof each === 'object' && each && isDeeperThan(each, levels - 1)) return true;
  }
  return false;
}
