import { isDeepStrictEqual } from 'node:util';
import type { ItemFailure } from '@millrace/node-kit';
import type { Turn } from '@millrace/steps';
import {
  isObject,
  type Item,
  type JsonObject,
  linksOf,
  messageOf,
  NodeError,
  onErrorOf,
  relink,
} from '@millrace/workflow';
import { REMOVE_DUPLICATES } from '../calls.ts';
import type { Run } from '../transcript.ts';

// An effect's recorded run, fitted to a draft that gives the node other items or settings.

/** Whether an effect's item may hold the fields of its input: on the error output, beside a file, or as no duplicate. */
function carriesInput({ node, traits }: Turn, { binary }: Item, output: number): boolean {
  return output >= (traits.outputs ?? 1) || binary !== undefined || node.type === REMOVE_DUPLICATES;
}

/** A recorded item, with the draft's input in place of the one that it had. */
function withInput(json: JsonObject, before: Item | undefined, input: Item): JsonObject {
  if (!before || !Object.entries(before.json).every(([key, value]) => isDeepStrictEqual(json[key], value))) return json;
  return {
    ...input.json,
    ...Object.fromEntries(Object.entries(json).filter(([key]) => !Object.hasOwn(before.json, key))),
  };
}

export const sourceOf = (item: Item): number => linksOf(item)[0]?.item ?? 0;

/** The items that failed in a run that went on all the same. */
export function failuresIn({ workflow, node, outputs }: Run): ItemFailure[] {
  const prepared = workflow.node(node);
  const onError = onErrorOf(prepared.node);
  const items =
    onError === 'stopWorkflow'
      ? []
      : (outputs[onError === 'continueErrorOutput' ? (prepared.traits.outputs ?? 1) : 0] ?? []);
  return items.flatMap((item) => {
    const { error } = item.json;
    return error
      ? { index: sourceOf(item), error: new NodeError(messageOf(error), isObject(error) ? { value: error } : {}) }
      : [];
  });
}

/** `sources` has, for each of the draft's items, the recorded item whose answer it gets. */
export function outputsFor(turn: Turn, recorded: Run, sources: (number | undefined)[]): Item[][] {
  return recorded.outputs.map((items, output) => {
    const bySource = Map.groupBy(items, sourceOf);
    return sources.flatMap((source, index) =>
      (bySource.get(source!) ?? []).map((item) => {
        const json = carriesInput(turn, item, output)
          ? withInput(item.json, recorded.inputs[0]![source!], turn.inputs[0]![index]!)
          : item.json;
        return relink({ ...item, json }, index);
      }),
    );
  });
}
