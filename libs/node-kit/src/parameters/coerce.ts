import { NodeError } from '@millrace/workflow';
import type { OptionsProperty, ScalarProperty } from '../description.ts';

/** Gives a value its property's type, or throws `NodeError`. */
export type Coerce = (value: unknown) => unknown;

export const unchanged: Coerce = (value) => value;

export function toText(value: unknown): string {
  if (typeof value === 'string') return value;
  return value === undefined || value === null ? '' : JSON.stringify(value);
}

function refusal(parameter: string, value: unknown, wanted: string): NodeError {
  const shown = value === undefined ? 'empty' : JSON.stringify(value).slice(0, 100);
  return new NodeError(`The parameter "${parameter}" is ${shown}, but must be ${wanted}`, { parameter });
}

export function scalarCoercion({ type, evaluation }: ScalarProperty, parameter: string): Coerce {
  if (evaluation === 'keepType' || evaluation === 'deferred') return unchanged;
  switch (type) {
    case 'string':
    case 'dateTime':
      return toText;
    case 'boolean':
      return (value) => value !== 'false' && Boolean(value);
    case 'number':
      return (value) => {
        const number = typeof value === 'string' ? Number(value) : value;
        if (typeof number !== 'number' || Number.isNaN(number)) throw refusal(parameter, value, 'a number');
        return number;
      };
  }
}

export function optionCoercion({ type, options }: OptionsProperty, parameter: string): Coerce {
  const choose: Coerce = (value) => {
    const option = options.find((each) => each.value === value || toText(each.value) === toText(value));
    if (!option) throw refusal(parameter, value, `one of: ${options.map((each) => each.value).join(', ')}`);
    return option.value;
  };
  return type === 'options' ? choose : (value) => [value].flat().map(choose);
}
