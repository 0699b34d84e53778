import { NodeError } from '@millrace/workflow';
import { search } from 'jmespath';
import { DateTime, Duration, Interval } from 'luxon';
import {
  DATA_FUNCTIONS,
  DATA_VARIABLES,
  EXPRESSION_FUNCTIONS,
  type Frame,
  type FrameFunction,
  type Variable,
} from './data.ts';
import { PositionView, toIndex } from './views.ts';

const jmespath: FrameFunction = (_frame, [data, query]) => {
  if (typeof data !== 'object' || typeof query !== 'string') {
    throw new NodeError('$jmespath() needs an object or an array, and then the query');
  }
  return search(data, query) as unknown;
};

const numberList: FrameFunction = (_frame, [first, last]) => {
  const from = Number(first);
  const distance = Number(last) - from;
  return Array.from({ length: Math.abs(distance) + 1 }, (_value, step) => from + step * Math.sign(distance));
};

const zip: FrameFunction = (_frame, [keys, values]) => {
  if (!Array.isArray(keys) || !Array.isArray(values) || keys.length !== values.length) {
    throw new NodeError('zip() needs two arrays of the same length');
  }
  return Object.fromEntries(keys.map((key, at) => [key, values[at]]));
};

/** What expressions and Code both have in the sandbox. */
export const SHARED_VARIABLES: Record<string, Variable> = {
  ...DATA_VARIABLES,
  ...asVariables({ ...DATA_FUNCTIONS, $jmespath: jmespath, $jmesPath: jmespath, $item: seenFromItem }),
  $node: ({ reader, index }) => byName((node) => new PositionView(reader, index, node)),
  $env: () =>
    byName((name) => {
      throw new NodeError(`$env.${name} cannot be read: workflows have no access to the environment`, {
        description: 'Keep secrets in a credential, and other values in $vars.',
      });
    }),
  $now: () => DateTime.now(),
  $today: () => DateTime.now().startOf('day'),
  DateTime: () => DateTime,
  Duration: () => Duration,
  Interval: () => Interval,
};

export const EXPRESSION_VARIABLES: Record<string, Variable> = {
  ...SHARED_VARIABLES,
  ...asVariables({ ...EXPRESSION_FUNCTIONS, numberList, zip }),
};

function seenFromItem({ reader }: Frame, [position]: unknown[]): object {
  const frame = { reader, index: toIndex(position, 'item') };
  return byName((name) => (Object.hasOwn(SHARED_VARIABLES, name) ? SHARED_VARIABLES[name]!(frame) : undefined));
}

function byName(read: (name: string) => unknown): object {
  return new Proxy({}, { get: (_target, name) => (typeof name === 'string' ? read(name) : undefined) });
}

function asVariables(functions: Record<string, FrameFunction>): Record<string, Variable> {
  const bind =
    (call: FrameFunction): Variable =>
    (frame) =>
    (...args: unknown[]) =>
      call(frame, args);
  return Object.fromEntries(Object.entries(functions).map(([name, call]) => [name, bind(call)]));
}
