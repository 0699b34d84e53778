import { readSettings } from '@millrace/config';
import { type Finding, lint } from '@millrace/guardrails';
import { builtInNodes } from '@millrace/nodes';
import type { Definition } from '@millrace/workflow';

/** The guardrails, with the nodes and the settings of this installation. */
export function linter(rules?: string[]): (definition: Definition) => Finding[] {
  const nodeTypes = new Map(builtInNodes.map((type) => [type.description.name, type]));
  const { codeModules } = readSettings(process.env);
  return ({ nodes, connections, settings }) =>
    lint({ nodes, connections, settings }, { nodeTypes, codeModules, rules });
}
