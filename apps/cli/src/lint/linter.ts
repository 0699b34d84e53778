import { readSettings } from '@millrace/config';
import { type Finding, lint } from '@millrace/guardrails';
import type { Definition } from '@millrace/workflow';
import { NODE_TYPES as nodeTypes } from '../node/installed-types.ts';

/** The guardrails, with the nodes and the settings of this installation. */
export function linter(rules?: string[]): (definition: Definition) => Finding[] {
  const { codeModules } = readSettings(process.env);
  return ({ nodes, connections, settings }) =>
    lint({ nodes, connections, settings }, { nodeTypes, codeModules, rules });
}
