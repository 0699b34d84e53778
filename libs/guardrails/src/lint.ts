import type { NodeTypes } from '@millrace/catalog';
import type { Definition, WorkflowNode } from '@millrace/workflow';
import type { Finding, Report, Rule } from './finding.ts';
import { cannotRun } from './rules/cannot-run.ts';
import { chainedEffects } from './rules/chained-effects.ts';
import { codeNetwork, missingModule, syntaxError } from './rules/code.ts';
import { deadEnd, disabledAction, unconnectedErrorOutput } from './rules/endings.ts';
import { invalidJson } from './rules/invalid-json.ts';
import { digestPerItem, firstIsNotAll, positionAfterFanOut } from './rules/lists.ts';
import { alwaysOutputInCycle, loopLastTurn, loopNeverReturns, loopTurnLost } from './rules/loops.ts';
import { mergeNeverComplete } from './rules/merge.ts';
import { missingNode, notUpstream } from './rules/references.ts';
import { replacedItem, textResponseBody } from './rules/replies.ts';
import { secretInParameter } from './rules/secrets.ts';
import { sqlInjection } from './rules/sql.ts';
import { publicWebhook, respondMode } from './rules/webhooks.ts';
import { Exhausted, Subject } from './subject.ts';
import type { Suspect } from './suspect.ts';

export const RULES: Rule[] = [
  cannotRun,
  syntaxError,
  codeNetwork,
  missingModule,
  invalidJson,
  missingNode,
  notUpstream,
  replacedItem,
  textResponseBody,
  firstIsNotAll,
  digestPerItem,
  positionAfterFanOut,
  chainedEffects,
  deadEnd,
  disabledAction,
  unconnectedErrorOutput,
  loopNeverReturns,
  loopTurnLost,
  loopLastTurn,
  alwaysOutputInCycle,
  mergeNeverComplete,
  respondMode,
  publicWebhook,
  secretInParameter,
  sqlInjection,
];

export interface LintOptions {
  nodeTypes: NodeTypes;
  /** What Code may `require`. */
  codeModules: string[];
  /** Default: all. */
  rules?: string[];
}

/** It stands in the node's notes, which n8n's editor and API keep too. */
const SILENCER = /millrace-ignore:?[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/g;

function silencedOn({ notes }: WorkflowNode): string[] {
  if (typeof notes !== 'string') return [];
  return [...notes.matchAll(SILENCER)].flatMap(([, ids]) => ids!.split(/\s*,\s*/));
}

function reportsOf(rule: Rule, suspect: Suspect, subject: Subject): Iterable<Report> {
  try {
    return [...rule.check(suspect, subject)];
  } catch (error) {
    if (error instanceof Exhausted) return [];
    throw error;
  }
}

/** Reads a workflow, and runs none of it. The findings are in the order of its nodes. */
export function lint(definition: Definition, { nodeTypes, codeModules, rules }: LintOptions): Finding[] {
  const subject = new Subject(definition, nodeTypes, codeModules);
  const chosen = rules ? RULES.filter(({ id }) => rules.includes(id)) : RULES;
  const findings = new Map<string, Finding>();
  for (const suspect of subject.suspects) {
    const silenced = silencedOn(suspect.node);
    for (const rule of chosen) {
      if (silenced.includes(rule.id) || (suspect.node.disabled && !rule.seesDisabled)) continue;
      for (const { severity = rule.severity, ...report } of reportsOf(rule, suspect, subject)) {
        const key = `${rule.id} ${suspect.name} ${report.message}`;
        if (!findings.has(key)) findings.set(key, { rule: rule.id, severity, node: suspect.name, ...report });
      }
    }
  }
  return [...findings.values()];
}
