import { type Frame, InputView, SHARED_VARIABLES } from '@millrace/expressions/guest';
import { type JsonObject, NodeError } from '@millrace/workflow';
import type { CodeReport } from '../../protocol.ts';
import { evaluateText } from '../expressions/scripts.ts';
import { read } from '../host.ts';

export interface CodeFrame extends Frame {
  staticData: CodeReport['staticData'];
}

export type CodeVariables = Record<string, (frame: CodeFrame) => unknown>;

/** `$input` when the source runs for each item. */
class OneItemView extends InputView {
  override first(): never {
    return onlyForAllItems('first');
  }

  override last(): never {
    return onlyForAllItems('last');
  }

  override all(): never {
    return onlyForAllItems('all');
  }
}

function onlyForAllItems(method: string): never {
  throw new NodeError(`$input.${method}() cannot be used when the code runs once for each item`, {
    description: 'Use $input.item, or run the code once for all items.',
  });
}

function staticDataOf({ staticData }: CodeFrame, kind: unknown): JsonObject {
  if (kind !== 'global' && kind !== 'node') throw new NodeError('Static data is either "global" or "node"');
  return (staticData[kind] ??= read('staticData', kind));
}

const IN_BOTH_MODES: CodeVariables = {
  ...SHARED_VARIABLES,
  $binary: () => undefined,
  $getWorkflowStaticData: (frame) => (kind: unknown) => staticDataOf(frame, kind),
  $evaluateExpression: (frame) => (source: unknown, index?: unknown) => evaluateText(frame, source, index),
};

export const FOR_ALL_ITEMS: CodeVariables = { ...IN_BOTH_MODES, items: ({ reader }) => [...reader.input()] };

export const FOR_EACH_ITEM: CodeVariables = {
  ...IN_BOTH_MODES,
  item: ({ reader, index }) => reader.inputAt(index),
  $input: ({ reader, index }) => new OneItemView(reader, index),
};
