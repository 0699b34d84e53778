import type { Edge } from '@millrace/workflow';
import { countInto } from '../counts.ts';
import type { Report, Rule } from '../finding.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

const PAIRING = /^(?:combineAll|multiplex|keepKeyMatches)$/;

/** Whether it gives nothing unless its first two inputs both have items. */
function needsBoth(merge: Suspect): boolean {
  const { mode, combineBy, combinationMode, joinMode = 'keepMatches', join } = merge.parameters;
  const way = mode === 'combine' ? (combineBy ?? combinationMode) : mode;
  if (way === 'combineByPosition') return !merge.at('options.includeUnpaired');
  if (way === 'combineByFields') return joinMode === 'keepMatches';
  return way === 'chooseBranch' || PAIRING.test(String(way)) || (way === 'mergeByIndex' && join === 'inner');
}

/** Whether items can come over the connection before the Merge has run. */
function isFed(subject: Subject, merge: Suspect, { from }: Edge): boolean {
  const found = new Set([from]);
  for (const name of found) {
    subject.visit();
    if (name === merge.name) continue;
    const { role, node } = subject.get(name);
    const edges = subject.graph.incoming(name);
    // The legacy order runs a Merge's feeders itself.
    if (
      role === 'trigger'
        ? !node.disabled
        : edges.length === 0 && (!subject.hasTrigger || subject.workflow.plan.isLegacy)
    )
      return true;
    for (const edge of edges) found.add(edge.from);
  }
  return false;
}

function exclusion(subject: Subject, one: Edge, other: Edge): Report | undefined {
  const [way, otherWay] = [subject.wayTo(one), subject.wayTo(other)];
  const [start, otherStart] = [way, otherWay].map((each) => subject.get(each.at(-1)!.from)) as [Suspect, Suspect];
  if (start !== otherStart && start.role === 'trigger' && otherStart.role === 'trigger') {
    const message = `Its inputs come from the triggers "${start.name}" and "${otherStart.name}", and an execution has only one`;
    return { message, mend: 'Use the mode Append, or connect both to the next node.' };
  }
  subject.visit(way.length + otherWay.length);
  const fork = way.find(({ from, output }) => otherWay.some((edge) => edge.from === from && edge.output !== output));
  const gate = fork && subject.get(fork.from);
  if (!gate || gate.node.alwaysOutputData || gate.at('options.allMatchingOutputs')) return undefined;
  if (gate.kind !== 'if' && gate.kind !== 'switch' && gate.errorOutput === undefined) return undefined;
  const { items } = countInto(subject, gate);
  if (items === 'many' || items === 'several') return undefined;
  return {
    message: `Its inputs come from different outputs of "${gate.name}", and an item takes only one of them`,
    mend: 'Use the mode Append, or connect both branches to the next node.',
    ...(items === 'unknown' && { severity: 'warning' }),
  };
}

export const mergeNeverComplete: Rule = {
  id: 'merge-never-complete',
  severity: 'error',
  summary: 'A Merge that needs inputs which never come together',
  *check(merge, subject) {
    const edges = subject.graph.incoming(merge.name);
    if (merge.kind !== 'merge' || edges.length === 0 || !needsBoth(merge)) return;
    const { numberInputs = 2, combineBy } = merge.parameters;
    const needed = combineBy === 'combineByPosition' && merge.prepared.problems.length === 0 ? Number(numberInputs) : 2;
    const inputs = Array.from({ length: needed }, (_, input) => edges.filter((edge) => edge.input === input));
    const fed = inputs.map((each) => each.some((edge) => isFed(subject, merge, edge)));
    if (!fed.includes(true)) return;
    if (fed.includes(false)) {
      const input = fed.indexOf(false);
      const cause =
        inputs[input]!.length === 0 ? 'nothing is connected to it' : 'no trigger leads to it before the Merge';
      return yield {
        message: `It needs items on input ${input + 1}, and ${cause}`,
        mend: 'Connect that input, or use the mode Append.',
      };
    }
    const reports = inputs[0]!.flatMap((one) => (inputs[1] ?? []).map((other) => exclusion(subject, one, other)));
    if (reports.length > 0 && reports.every(Boolean)) yield reports[0]!;
  },
};
