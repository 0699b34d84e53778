import {
  EXPRESSION_VARIABLES,
  EXTENSION_CALLER,
  extensionCaller,
  type Frame,
  leave,
  type Script,
  toIndex,
  type Variable,
} from '@millrace/expressions/guest';
import { type JsonObject, NodeError } from '@millrace/workflow';
import { natives, read } from '../host.ts';
import { copying, copyOf } from './copies.ts';

type Compiled = (...values: unknown[]) => unknown;

const MOST_COMPILED = 1000;
const compiled = new Map<string, Compiled>();
const callExtension = extensionCaller(natives);

const VARIABLES: Record<string, Variable> = {
  ...EXPRESSION_VARIABLES,
  $evaluateExpression: (frame) => (source: unknown, index?: unknown) => evaluateText(frame, source, index),
};

/** Gives the function that evaluates a script for one item. `more` are variables of the node's own. */
export function prepareScript({ body, names, mutates }: Script, more: JsonObject = {}): (frame: Frame) => unknown {
  const used = names.filter((name) => Object.hasOwn(VARIABLES, name) || Object.hasOwn(more, name));
  const variables = used.map(
    (name): Variable => VARIABLES[name] ?? (() => (mutates ? copyOf(more[name]) : more[name])),
  );
  const run = compile([EXTENSION_CALLER, ...used].join(), body);
  return (given) => {
    const frame = mutates ? { reader: copying(given.reader), index: given.index } : given;
    return run(callExtension, ...variables.map((variable) => variable(frame)));
  };
}

function compile(parameters: string, body: string): Compiled {
  const key = `${parameters}:${body}`;
  let run = compiled.get(key);
  if (!run) {
    if (compiled.size >= MOST_COMPILED) compiled.clear();
    // oxlint-disable-next-line no-new-func, no-implied-eval -- this runs inside the isolate
    compiled.set(key, (run = new Function(parameters, body) as Compiled));
  }
  return run;
}

/** `$evaluateExpression` */
export function evaluateText({ reader, index }: Frame, source: unknown, itemIndex?: unknown): unknown {
  if (typeof source !== 'string') throw new NodeError('$evaluateExpression() needs text');
  const frame = { reader, index: toIndex(itemIndex ?? index, 'item') };
  const parts = read('template', source).map((part) => {
    try {
      return typeof part === 'string' ? part : prepareScript(part)(frame);
    } catch (thrown) {
      if (thrown instanceof NodeError) throw thrown;
      return undefined;
    }
  });
  return parts.length === 1 ? parts[0] : parts.map((part) => leave(part, 'text') as string).join('');
}
