import { isObject, type NodeContext } from '@millrace/node-kit';
import { type ConditionOptions, operand } from './operands.ts';
import { findOperator, legacyText } from './operators.ts';
import { RegexBatch } from './regex-batch.ts';

export interface Condition {
  leftValue?: unknown;
  rightValue?: unknown;
  operator?: { type: string; operation: string };
}

/** The value of a `filter` parameter. */
export interface Conditions {
  conditions?: Condition[];
  combinator?: string;
  options?: ConditionOptions;
}

const NO_OPTIONS: ConditionOptions = {};

/** Tests conditions for one node run. */
export class Evaluator {
  /** Set once a condition needs a regex. While it has open tests, results are provisional. */
  regexes: RegexBatch | undefined;

  constructor(private readonly context: Pick<NodeContext<unknown>, 'timezone' | 'warn'>) {}

  /** Stops at the first condition that decides. An open regex test decides nothing, so that all are collected. */
  holds({ conditions = [], combinator, options }: Conditions): boolean {
    const deciding = combinator === 'or';
    let isOpen = false;
    for (const condition of conditions) {
      const result = this.#test(condition, options ?? NO_OPTIONS);
      if (result === deciding) return deciding;
      isOpen ||= result === undefined;
    }
    return !deciding && !isOpen;
  }

  #test({ leftValue, rightValue, operator: named }: Condition, options: ConditionOptions): boolean | undefined {
    const operator = named && findOperator(named.type, named.operation);
    if (!operator) {
      this.context.warn(`The operator ${JSON.stringify(named)} is unknown, so its condition is false`);
      return false;
    }
    const { timezone } = this.context;
    const left = operand(leftValue, operator.left, options, timezone);
    const right = operator.right && operand(rightValue, operator.right, options, timezone);
    const ignoreCase = options.caseSensitive === false;
    if ('test' in operator) return operator.test(left as never, right as never, ignoreCase);
    const matches = (this.regexes ??= new RegexBatch()).test(legacyText(right), legacyText(left), ignoreCase);
    return matches === undefined ? undefined : matches === operator.matches;
  }
}

/** Why a `filter` parameter cannot be published. Anything that passes is safe to give to `holds`. */
export function conditionProblems(value: unknown, parameter: string): string[] {
  const { conditions = [], combinator = 'and' }: Record<string, unknown> = isObject(value)
    ? value
    : { conditions: value };
  if (!Array.isArray(conditions) || !conditions.every(isObject)) {
    return [`The parameter "${parameter}" must hold a list of conditions`];
  }
  if (combinator === 'and' || combinator === 'or') return [];
  return [`The parameter "${parameter}.combinator" is ${JSON.stringify(combinator)}, but must be "and" or "or"`];
}
