import { type Item, isObject } from '@millrace/workflow';
import type { Reader } from '../reader.ts';
import { ExecutionView } from './execution.ts';
import { ownParameters } from './parameters.ts';
import { InputView, NodeView, toOutput, toRun } from './views.ts';

/** Where an expression stands: in one node run, at one input item. */
export interface Frame {
  reader: Reader;
  index: number;
  /** The path of the parameter that is being evaluated. */
  parameter?: string;
}

export type Variable = (frame: Frame) => unknown;
export type FrameFunction = (frame: Frame, args: unknown[]) => unknown;

const json: Variable = ({ reader, index }) => reader.json(index);
const itemIndex: Variable = ({ index }) => index;
const runIndex: Variable = ({ reader }) => reader.facts.runIndex;

/** The variables that both paths have. */
export const DATA_VARIABLES: Record<string, Variable> = {
  $json: json,
  $data: json,
  $binary: ({ reader, index }) => reader.inputAt(index)?.binary ?? {},
  $input: ({ reader, index }) => new InputView(reader, index),
  $itemIndex: itemIndex,
  $position: itemIndex,
  $thisItemIndex: itemIndex,
  $thisItem: ({ reader, index }) => reader.inputAt(index),
  $runIndex: runIndex,
  $thisRunIndex: runIndex,
  $prevNode: ({ reader }) => reader.facts.prevNode,
  $workflow: ({ reader }) => reader.facts.workflow,
  $execution: ({ reader }) => new ExecutionView(reader),
  $mode: ({ reader }) => reader.facts.mode,
  $nodeVersion: ({ reader }) => reader.facts.nodeVersion,
  $parameter: ownParameters,
  $nodeId: ({ reader }) => reader.facts.nodeId,
  $resumeWebhookUrl: ({ reader }) => reader.resumeUrl(),
  $vars: ({ reader }) => reader.variables(),
};

/** The functions that both paths have, in expressions and in Code. */
export const DATA_FUNCTIONS: Record<string, FrameFunction> = {
  $: ({ reader, index }, [node]) => new NodeView(reader, index, node),
  $items: ({ reader }, [node, output, run]): Item[] =>
    typeof node === 'string' ? reader.output(node, toOutput(output) ?? 0, toRun(run)) : reader.input(),
  // The second argument says where the item came from, which is always this node's input.
  $getPairedItem: ({ reader, index }, [node, , link]) =>
    new NodeView(reader, index, node).pairedItem(isObject(link) ? link.item : link),
};

const min: FrameFunction = (_frame, values) => Math.min(...values.map(Number));
const max: FrameFunction = (_frame, values) => Math.max(...values.map(Number));
const not: FrameFunction = (_frame, [value]) => !value;
const average: FrameFunction = (_frame, values) =>
  values.length === 0 ? 0 : values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;

const fromAI: FrameFunction = ({ reader, index }, [key, , , fallback]) => {
  const fields = reader.json(index) ?? {};
  return (typeof key === 'string' && Object.hasOwn(fields, key) ? fields[key] : undefined) ?? fallback;
};

/** The functions that both paths have, in expressions only. */
export const EXPRESSION_FUNCTIONS: Record<string, FrameFunction> = {
  $if: (_frame, [test, then, otherwise = false]) => (test ? then : otherwise),
  $ifEmpty: (_frame, [value, fallback]) => (isBlank(value) ? fallback : value),
  $fromAI: fromAI,
  $fromAi: fromAI,
  $fromai: fromAI,
  $min: min,
  $max: max,
  $average: average,
  $not: not,
  min,
  max,
  average,
  not,
};

/** Null, undefined, `''`, `[]` or `{}`. */
export function isBlank(value: unknown): boolean {
  if (value === null || value === undefined || value === '') return true;
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) && !(value instanceof Date) && Object.keys(value).length === 0;
}
