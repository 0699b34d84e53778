import { type Item, type NodeContext, NodeError, type NodeType, readField } from '@millrace/node-kit';
import { combineByFields, fieldsToMatch } from './by-fields.ts';
import { mergeByKey } from './by-key.ts';
import { combineAll, combineByPosition, pairByPosition } from './by-position.ts';
import { combineBySql } from './by-sql.ts';
import { description, MAX_INPUTS } from './description.ts';
import { entriesOf, type Entry } from './entries.ts';
import type { ClashHandling, MergeParameters } from './parameters.ts';

const VERSION_1_CLASH: ClashHandling = { mergeMode: 'shallowMerge' };

export const merge: NodeType<MergeParameters> = {
  description,
  traits({ mode, numberInputs = 2 }) {
    const problems = [];
    if (!Number.isInteger(numberInputs) || numberInputs < 1 || numberInputs > MAX_INPUTS) {
      problems.push(
        `The parameter "numberInputs" is ${numberInputs}, but must be a whole number from 1 to ${MAX_INPUTS}`,
      );
    }
    return { inputs: numberInputs, requiredInputs: mode === 'chooseBranch' ? [0, 1] : undefined, problems };
  },
  async run(context) {
    const parameters = await context.parameters();
    const length = parameters.numberInputs ?? 2;
    const inputs = Array.from({ length }, (_, input) => entriesOf(context.inputs[input] ?? [], input));
    return { outputs: [await mergeInputs(inputs, parameters, context)] };
  },
};

function mergeInputs(
  inputs: Entry[][],
  parameters: MergeParameters,
  context: NodeContext<MergeParameters>,
): Item[] | Promise<Item[]> {
  const [first = [], second = []] = inputs;
  switch (parameters.mode) {
    case 'append':
      return inputs.flat();
    case 'combine':
      return combine(inputs, parameters, context.version);
    case 'chooseBranch':
    case 'passThrough':
      return chooseBranch(inputs, parameters);
    case 'combineBySql':
      return combineBySql(inputs, parameters, context);
    case 'keepKeyMatches':
    case 'removeKeyMatches':
    case 'mergeByKey':
      return mergeByKey(first, second, parameters);
    case 'mergeByIndex': {
      const pick = parameters.join === 'inner' ? Math.min : Math.max;
      const count = parameters.join === 'left' ? first.length : pick(first.length, second.length);
      return pairByPosition(first, second, count, VERSION_1_CLASH);
    }
    case 'multiplex':
      return combineAll(first, second, VERSION_1_CLASH);
    case 'wait':
      return [emptyItem(first)];
  }
}

function combine(inputs: Entry[][], parameters: MergeParameters, version: number): Item[] {
  const [first = [], second = []] = inputs;
  const { includeUnpaired = false, clashHandling } = parameters.options ?? {};
  const clash = clashHandling?.values ?? {};
  switch (parameters.combineBy ?? parameters.combinationMode!) {
    case 'combineByFields':
      return combineByFields(first, second, parameters);
    case 'mergeByFields':
      if (version === 2) {
        if (first.length === 0 || second.length === 0) return first;
        requireFields(inputs, parameters);
      }
      return combineByFields(first, second, parameters);
    case 'combineByPosition':
      return combineByPosition(inputs, includeUnpaired, clash);
    case 'mergeByPosition':
      if (first.length === 0 || second.length === 0) return inputs.flat();
      return pairByPosition(first, second, (includeUnpaired ? Math.max : Math.min)(first.length, second.length), clash);
    case 'combineAll':
    case 'multiplex':
      return combineAll(first, second, clash);
  }
}

function requireFields(inputs: Entry[][], parameters: MergeParameters): void {
  const dotNotation = !parameters.options?.disableDotNotation;
  for (const [input, fields] of fieldsToMatch(parameters).entries()) {
    const absent = fields.find((field) =>
      inputs[input]!.every(({ json }) => readField(json, field, dotNotation) === undefined),
    );
    if (absent === undefined) continue;
    throw new NodeError(`No item of input ${input + 1} has the field "${absent}"`, { parameter: 'mergeByFields' });
  }
}

function chooseBranch(inputs: Entry[][], { output, useDataOfInput }: MergeParameters): Item[] {
  if (output === 'empty') return [emptyItem(inputs.flat())];
  const number = useDataOfInput ?? (output === 'input2' ? 2 : 1);
  const chosen = inputs[number - 1];
  if (chosen) return chosen;
  throw new NodeError(`There is no input ${number}: the node has ${inputs.length}`, { parameter: 'useDataOfInput' });
}

function emptyItem(sources: Entry[]): Item {
  return { json: {}, pairedItem: sources.map((entry) => entry.pairedItem) };
}
