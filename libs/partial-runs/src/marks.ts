import { resultOf, type Results } from './results.ts';
import type { Topology } from './topology.ts';

/**
 * - `dirty`: the node, or what it is connected to, was edited after it ran.
 * - `stale`: the node is as it was, but something before it is dirty or has run again since.
 */
export type Mark = 'dirty' | 'stale';

function isDirty(topology: Topology, results: Results, name: string): boolean {
  const result = resultOf(topology, results, name)!;
  if (result.pin !== undefined || result.fingerprint !== topology.fingerprint(name)) return true;
  return topology.sources(name).some(({ from }) => {
    const pin = topology.pin(from);
    return pin !== undefined && pin !== resultOf(topology, results, from)?.pin;
  });
}

function isOvertaken(topology: Topology, results: Results, name: string): boolean {
  const { turn } = resultOf(topology, results, name)!;
  return topology.sources(name).some(({ from }) => (resultOf(topology, results, from)?.turn ?? 0) > turn);
}

function entrances(topology: Topology, name: string): string[] {
  const loop = topology.loop(name);
  return [...loop].filter((member) => topology.graph.incoming(member).some(({ from }) => !loop.has(from)));
}

/** By node name. Only an enabled node that has a result and no pin can have a mark. */
export function marksOf(topology: Topology, results: Results): Map<string, Mark> {
  const markable = new Set(
    topology.workflow.nodes
      .map(({ name }) => name)
      .filter((name) => resultOf(topology, results, name) && !topology.isDisabled(name) && !topology.pin(name)),
  );
  const edited = [...markable].filter((name) => isDirty(topology, results, name));
  const dirty = new Set(edited.flatMap((name) => [name, ...entrances(topology, name)]));

  const outdated = new Set([...dirty, ...[...markable].filter((name) => isOvertaken(topology, results, name))]);
  for (const name of outdated) {
    for (const { to } of topology.graph.outgoing(name)) if (!topology.pin(to)) outdated.add(to);
  }
  return new Map([...outdated.intersection(markable)].map((name) => [name, dirty.has(name) ? 'dirty' : 'stale']));
}
