import type { JsonObject } from '@millrace/workflow';
import type { RunScope } from './run-scope.ts';
import type { SlowPath } from './slow-path.ts';
import type { Template } from './template.ts';

export interface ParameterTemplate {
  template: Template;
  parameter: string;
}

/** For each template, and each of `itemIndexes` in turn: the value, or the `NodeError` that fails the item. */
export async function evaluateTemplates(
  templates: ParameterTemplate[],
  scope: RunScope,
  itemIndexes: number[],
  _slowPath: SlowPath,
  variables?: JsonObject,
): Promise<unknown[][]> {
  return templates.map(({ template: { parts } }) =>
    itemIndexes.map((index) => {
      const root: unknown = { $json: scope.input()[index]?.json, ...variables };
      const read = (path: string): unknown =>
        path
          .trim()
          .split('.')
          .reduce((value, key) => (value as JsonObject | undefined)?.[key], root);
      if (parts.length === 3 && parts[0] === '' && parts[2] === '') return read(parts[1]!);
      return parts.map((part, at) => (at % 2 ? read(part) : part)).join('');
    }),
  );
}
