import { type JsonObject, messageOf, NodeError, NotLoaded, Outage } from '@millrace/workflow';
import { DEFERRED, type FastFrame, MISSING } from './fast/access.ts';
import { Allowance, ITEMS_BETWEEN_CHECKS } from './fast/allowance.ts';
import { escapeBetween } from './json-text.ts';
import { ScopeReader } from './reader.ts';
import type { RunScope } from './run-scope.ts';
import type { SlowPath, SlowRequest } from './slow-path.ts';
import type { Hole, Template } from './template.ts';
import { leave } from './value.ts';
import { View } from './variables/views.ts';

export interface ParameterTemplate {
  template: Template;
  parameter: string;
}

/** The items of one hole that are left to the sandbox, and the places where their values belong. */
interface Remainder {
  request: SlowRequest;
  column: unknown[];
  places: number[];
}

/** For each template, and each of `itemIndexes` in turn: the value, or the `NodeError` that fails the item. */
export async function evaluateTemplates(
  templates: ParameterTemplate[],
  scope: RunScope,
  itemIndexes: number[],
  slowPath: SlowPath,
  variables?: JsonObject,
): Promise<unknown[][]> {
  const frame: FastFrame = { reader: new ScopeReader(scope), index: 0, variables, cause: '' };
  const columns: unknown[][] = [];
  const remainders: Remainder[] = [];

  for (const { template, parameter } of templates) {
    frame.parameter = parameter;
    for (let position = 0; position < template.holes.length; position++) {
      const hole = template.holes[position]!;
      const column: unknown[] = [];
      let places: number[] | undefined;
      const allowance = itemIndexes.length > ITEMS_BETWEEN_CHECKS ? new Allowance() : undefined;
      while (column.length < itemIndexes.length) {
        frame.index = itemIndexes[column.length]!;
        const value = allowance?.isSpent(column.length) ? DEFERRED : evaluateFast(hole, frame, scope, parameter);
        if (value instanceof NotLoaded) {
          await value.loaded;
          allowance?.renew();
          continue;
        }
        if (value === DEFERRED) (places ??= []).push(column.length);
        column.push(value);
      }
      columns.push(column);
      if (places) {
        const { script, form } = hole;
        const request = { script, form, parameter, position, itemIndexes: places.map((place) => itemIndexes[place]!) };
        remainders.push({ request, column, places });
      }
    }
  }

  if (remainders.length > 0) {
    const requests = remainders.map(({ request }) => request);
    const values = await slowPath.evaluate(requests, scope, variables);
    remainders.forEach(({ column, places }, at) => places.forEach((place, nth) => (column[place] = values[at]![nth])));
  }

  let next = 0;
  return templates.map(({ template, parameter }) => {
    const first = next;
    next += template.holes.length;
    if (template.holes[0]?.form === 'value') return columns[first]!;
    if (template.problem !== undefined) {
      const error = new NodeError(template.problem, { parameter });
      return itemIndexes.map(() => error);
    }
    return itemIndexes.map((_index, place) => join(template, columns, first, place));
  });
}

/** Gives the value, a `NodeError`, a `NotLoaded` or `DEFERRED`. */
function evaluateFast({ fast, form }: Hole, frame: FastFrame, scope: RunScope, parameter: string): unknown {
  if (!fast) return DEFERRED;
  try {
    const value = fast.run(frame);
    const isData = fast.onlyReads && form === 'value' && typeof value === 'object' && !(value instanceof View);
    return isData ? value : leave(value, form);
  } catch (thrown) {
    if (thrown === DEFERRED || thrown instanceof NotLoaded) return thrown;
    if (thrown instanceof Outage) throw thrown;
    if (thrown instanceof NodeError) return new NodeError(thrown.message, { ...thrown.details, parameter });
    scope.warn(thrown === MISSING ? frame.cause : messageOf(thrown), parameter);
    return leave(undefined, form);
  }
}

function join({ texts, holes }: Template, columns: unknown[][], first: number, place: number): string | NodeError {
  let text = texts[0]!;
  for (let at = 0; at < holes.length; at++) {
    const piece = columns[first + at]![place] as string | NodeError;
    if (typeof piece !== 'string') return piece;
    const { quote } = holes[at]!;
    text += (quote ? escapeBetween(quote, piece) : piece) + texts[at + 1]!;
  }
  return text;
}
