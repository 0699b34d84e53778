import { marksOf } from './marks.ts';
import { resultOf, type Results } from './results.ts';
import type { Topology } from './topology.ts';

/** What a step does with each node that leads to its destination. */
export interface Plan {
  /** Absent when no trigger leads to the destination. */
  trigger?: string;
  /** These run, as far as items reach them. */
  run: string[];
  /** These give the runs that they had in a job. */
  reuse: Record<string, string>;
  /** These are hidden behind a pin, and have nothing to give. */
  skip: string[];
}

/** A pin in a loop hides nothing, since the nodes before it decide how often it is reached. */
function shields(topology: Topology, name: string): boolean {
  return topology.pin(name) !== undefined && topology.loop(name).size === 0;
}

/** The nodes whose output can reach the destination without being replaced by a pin. */
function feeding(topology: Topology, destination: string): Set<string> {
  const found = new Set([destination]);
  for (const name of found) {
    if (!shields(topology, name)) for (const { from } of topology.graph.incoming(name)) found.add(from);
  }
  return found;
}

/** Of the triggers before the destination, the one that ran last, or else one that is pinned. */
function triggerFor(topology: Topology, results: Results, candidates: string[]): string | undefined {
  const rank = (name: string): number => resultOf(topology, results, name)?.turn ?? (topology.pin(name) ? 0 : -1);
  return candidates.filter((name) => !topology.isDisabled(name)).sort((a, b) => rank(b) - rank(a))[0];
}

/** The destination runs. So does each node before it whose result is missing or outdated, and all between the two. */
export function planStep(topology: Topology, results: Results, destination: string, triggers: string[]): Plan {
  const { graph } = topology;
  const before = new Set([destination, ...graph.upstream(destination).keys()]);
  const trigger = triggerFor(topology, results, [...before.intersection(new Set(triggers))]);
  const involved = trigger === undefined ? before : graph.reach([trigger]).intersection(before);
  const visible = feeding(topology, destination).intersection(involved);
  const marks = marksOf(topology, results);
  const result = (name: string) => resultOf(topology, results, name);
  const isPassive = (name: string): boolean => topology.isDisabled(name) || topology.pin(name) !== undefined;

  // A node without a result that nothing was sent to is not behind: it would not be reached this time either.
  const isBehind = (name: string): boolean => {
    if (result(name)) return marks.has(name) || result(name)!.incomplete === true;
    const sources = topology.sources(name).filter(({ from }) => involved.has(from));
    return sources.length === 0 || sources.some(({ from, output }) => topology.pin(from) ?? result(from)?.sent[output]);
  };
  const due = new Set([destination, ...[...visible].filter((name) => !isPassive(name) && isBehind(name))]);
  for (const name of due) {
    for (const { to } of graph.outgoing(name)) if (visible.has(to) && !shields(topology, to)) due.add(to);
  }

  const hidden = [...involved.difference(visible)].filter((name) => !isPassive(name));
  const unusable = graph.reach(hidden.filter((name) => !result(name) || result(name)!.incomplete));
  const skip = hidden.filter((name) => unusable.has(name));
  const reused = [...involved.difference(due).difference(new Set(skip))].filter(
    (name) => !isPassive(name) && result(name),
  );
  return {
    trigger,
    run: [...due].filter((name) => !isPassive(name)),
    reuse: Object.fromEntries(reused.map((name) => [name, result(name)!.jobId])),
    skip,
  };
}
