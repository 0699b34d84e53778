import { describeValue, NodeError, type NodeType, tryConvert } from '@millrace/node-kit';
import { conditionProblems, type Evaluator } from '../conditions/evaluator.ts';
import { fromLegacy } from '../conditions/legacy.ts';
import { routeItems } from '../conditions/route.ts';
import { description, type SwitchParameters } from './description.ts';

const MAX_OUTPUTS = 1000;
const VERSION_1_OUTPUTS = 4;
const NOWHERE: number[] = [];

export const switchNode: NodeType<SwitchParameters> = {
  description,
  traits(parameters, version) {
    const outputs = outputCount(parameters, version);
    if (!Number.isInteger(outputs) || outputs < 0 || outputs > MAX_OUTPUTS) {
      return { problems: [`The number of outputs is ${outputs}, but must be a whole number up to ${MAX_OUTPUTS}`] };
    }
    const problems = (parameters.rules?.values ?? []).flatMap(({ conditions }, index) =>
      conditionProblems(conditions, `rules.values[${index}].conditions`),
    );
    return { outputs, outputNames: outputNames(parameters, outputs), mayDrop: true, problems };
  },
  run: (context) =>
    routeItems(context, { choose: (parameters, evaluator) => choose(parameters, evaluator, context.version) }),
};

function outputCount(parameters: SwitchParameters, version: number): number {
  if (version === 1) return VERSION_1_OUTPUTS;
  const { numberOutputs, outputsAmount, rules, options } = parameters;
  const ruleCount = (rules?.values ?? rules?.rules)?.length ?? 0;
  return numberOutputs ?? outputsAmount ?? ruleCount + (options?.fallbackOutput === 'extra' ? 1 : 0);
}

function outputNames({ rules, options }: SwitchParameters, count: number): string[] {
  const named: { outputKey?: string }[] = rules?.values ?? rules?.rules ?? [];
  const names = Array.from({ length: count }, (_, index) => named[index]?.outputKey || String(index));
  return options?.fallbackOutput === 'extra' ? names.with(-1, options.renameFallbackOutput || 'fallback') : names;
}

function choose(parameters: SwitchParameters, evaluator: Evaluator, version: number): number | number[] {
  const count = outputCount(parameters, version);
  if (parameters.mode === 'expression') return outputIndex(parameters.output, count);

  const matched = version < 3 ? matchLegacyRules(parameters, evaluator, count) : matchRules(parameters, evaluator);
  if (matched !== undefined) return matched;
  const fallback = parameters.options?.fallbackOutput ?? parameters.fallbackOutput ?? 'none';
  if (fallback === 'none' || fallback === -1) return NOWHERE;
  return fallback === 'extra' ? count - 1 : outputIndex(fallback, count);
}

function matchRules({ rules, options }: SwitchParameters, evaluator: Evaluator): number | number[] | undefined {
  const values = rules?.values ?? [];
  let matched: number[] | undefined;
  for (let index = 0; index < values.length; index++) {
    if (!evaluator.holds(values[index]!.conditions)) continue;
    if (!options?.allMatchingOutputs) return index;
    (matched ??= []).push(index);
  }
  return matched;
}

function matchLegacyRules(
  { rules, value1 }: SwitchParameters,
  evaluator: Evaluator,
  count: number,
): number | undefined {
  for (const [index, rule] of (rules?.rules ?? []).entries()) {
    if (evaluator.holds({ conditions: [fromLegacy(value1, rule)] })) return outputIndex(rule.output ?? index, count);
  }
  return undefined;
}

function outputIndex(value: unknown, count: number): number {
  const index = tryConvert(value, 'number');
  if (typeof index === 'number' && Number.isInteger(index) && index >= 0 && index < count) return index;
  throw new NodeError(`The output must be a whole number from 0 to ${count - 1}, but is ${describeValue(value)}`);
}
