import { BOUNDED_EXTENSIONS, EMPTINESS } from '../extensions/bounded.ts';
import { type Extension, findExtension, kindOf } from '../extensions/kinds.ts';
import { EXTENSION_NAMES } from '../extensions/names.ts';
import { isScalar } from '../value.ts';
import { DATA_FUNCTIONS, EXPRESSION_FUNCTIONS, type FrameFunction } from '../variables/data.ts';
import { View } from '../variables/views.ts';
import { DEFERRED, type FastFrame, missing } from './access.ts';

// Each call here costs time and memory in proportion to its input. These limits keep a chain of them so as well.
const MAX_RESULT_LENGTH = 1 << 22;
const MAX_ARGUMENT_LENGTH = 256;

type Method = (this: unknown, ...args: unknown[]) => unknown;

const NATIVE_METHODS = {
  string: new Set(
    `at charAt endsWith includes indexOf replace replaceAll slice split startsWith substr substring toLowerCase toString
    toUpperCase trim trimEnd trimStart`.split(/\s+/),
  ),
  number: new Set(['toFixed', 'toString']),
  boolean: new Set(['toString']),
  array: new Set(['at', 'includes', 'indexOf', 'join', 'slice']),
  object: new Set(['hasOwnProperty']),
};

export const VIEW_METHODS = new Set(['first', 'last', 'all', 'itemMatching', 'pairedItem']);

const METHOD_NAMES = new Set([
  ...Object.values(NATIVE_METHODS).flatMap((names) => [...names]),
  ...[EMPTINESS, ...Object.values(BOUNDED_EXTENSIONS)].flatMap((table) => Object.keys(table)),
  ...VIEW_METHODS,
]);

const BUILT_INS: Record<string, (...args: never[]) => unknown> = {
  'Array.isArray': Array.isArray,
  'JSON.stringify': (value: unknown, replacer?: unknown, indent?: number) => {
    // Indentation grows with the square of the depth.
    if ((replacer ?? indent) !== undefined && (replacer || !isShort(JSON.stringify(value)))) throw DEFERRED;
    return JSON.stringify(value, null, indent);
  },
  'Math.abs': Math.abs,
  'Math.ceil': Math.ceil,
  'Math.floor': Math.floor,
  'Math.max': Math.max,
  'Math.min': Math.min,
  'Math.round': Math.round,
  'Math.trunc': Math.trunc,
  'Object.keys': (value: object) => Object.keys(notText(value)),
  'Object.values': (value: object) => Object.values(notText(value)),
  Boolean,
  Number,
  String,
  encodeURIComponent,
  parseFloat,
  parseInt,
};

/** A function that is called by a global name, such as `$` or `Math.round`. */
export function findFunction(name: string): FrameFunction | undefined {
  if (Object.hasOwn(DATA_FUNCTIONS, name)) return DATA_FUNCTIONS[name];
  if (Object.hasOwn(EXPRESSION_FUNCTIONS, name)) return EXPRESSION_FUNCTIONS[name];
  if (!Object.hasOwn(BUILT_INS, name)) return undefined;
  const builtIn = BUILT_INS[name] as Method;
  return (_frame, args) => limited(builtIn(...args));
}

export function isFastMethod(name: string): boolean {
  return METHOD_NAMES.has(name);
}

/** JavaScript fails on a missing receiver before it evaluates the arguments. An extension function takes one. */
export function checkReceiver(frame: FastFrame, receiver: unknown, name: string): void {
  if ((receiver === null || receiver === undefined) && !EXTENSION_NAMES.has(name)) missing(frame, receiver, name);
}

export function callMethod(receiver: unknown, name: string, args: unknown[]): unknown {
  if (receiver instanceof View) {
    const method = VIEW_METHODS.has(name) && (receiver as Record<string, unknown>)[name];
    if (typeof method !== 'function') throw DEFERRED;
    return method.apply(receiver, args);
  }
  if (!args.every(isSmallScalar)) throw DEFERRED;
  const kind = kindOf(receiver);
  if (kind && NATIVE_METHODS[kind].has(name) && !Object.hasOwn(receiver as object, name)) {
    if (mayGrowPastLimit(receiver, name, args)) throw DEFERRED;
    return limited((receiver as Record<string, Method>)[name]!.apply(receiver, args));
  }
  const extension: Extension | undefined =
    findExtension(EMPTINESS, name) ?? (kind && findExtension(BOUNDED_EXTENSIONS[kind], name));
  if (!extension) throw DEFERRED;
  return limited(extension(receiver as never, ...(args as never[])));
}

function mayGrowPastLimit(receiver: unknown, name: string, [first, second]: unknown[]): boolean {
  const { length = 0 } = receiver as { length?: number };
  switch (name) {
    case 'join':
      return length * String(first).length > MAX_RESULT_LENGTH;
    case 'split':
      return length > MAX_RESULT_LENGTH;
    case 'replace':
    case 'replaceAll':
      // A `$` in the replacement can stand for the whole text.
      return String(second).includes('$') || length * String(second).length > MAX_RESULT_LENGTH;
    default:
      return false;
  }
}

export function isSmallScalar(value: unknown): boolean {
  return typeof value === 'string' ? value.length <= MAX_ARGUMENT_LENGTH : isScalar(value);
}

function isShort(text: string | undefined): boolean {
  return text === undefined || text.length * MAX_ARGUMENT_LENGTH <= MAX_RESULT_LENGTH;
}

function notText(value: unknown): object {
  if (typeof value === 'string') throw DEFERRED;
  return value as object;
}

function limited(result: unknown): unknown {
  if (typeof result === 'string' && result.length > MAX_RESULT_LENGTH) throw DEFERRED;
  return result;
}
