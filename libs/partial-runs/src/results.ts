import type { Topology } from './topology.ts';

/** Where a node's last runs are stored, and what they were made from. */
export interface Result {
  /** The id of a root job is that of its execution. */
  jobId: string;
  /** What the node was called there. */
  name: string;
  fingerprint: string;
  /** Rises with each run that makes new output, so a result with a lower turn than its source's is out of date. */
  turn: number;
  /** The number of items on each output, over all its runs. */
  sent: number[];
  runs: number;
  failed?: true;
  /** The digest of the pin that this output equals. */
  pin?: string;
  /** The node failed, or its loop was cut short. */
  incomplete?: true;
}

/** By node id. */
export type Results = Readonly<Record<string, Result>>;

export interface NodeRun {
  node: string;
  status: 'success' | 'error';
  outputs: number[];
  reused?: boolean;
}

export interface Outcome {
  jobId: string;
  runs: readonly NodeRun[];
  /** Nodes that only handed their input on. */
  skipped?: readonly string[];
  /** Nodes whose earlier results are void, whether they were reached or not. */
  replaced?: readonly string[];
  /** Nodes that may have had more runs to come. */
  cutShort?: readonly string[];
}

export function resultOf(topology: Topology, results: Results, name: string): Result | undefined {
  const id = topology.id(name);
  return Object.hasOwn(results, id) ? results[id] : undefined;
}

function totals(runs: NodeRun[]): number[] {
  const sent: number[] = [];
  for (const { outputs } of runs) outputs.forEach((count, output) => (sent[output] = (sent[output] ?? 0) + count));
  return sent;
}

/** The results after a run of this workflow. Whatever the run did not touch stays. */
export function record(topology: Topology, before: Results, outcome: Outcome): Results {
  const { jobId, runs, skipped = [], replaced = [], cutShort = [] } = outcome;
  const turn = Object.values(before).reduce((last, result) => Math.max(last, result.turn), 0) + 1;
  const after = new Map(Object.entries(before));
  for (const name of replaced) after.delete(topology.id(name));
  for (const [name, own] of Map.groupBy(runs, ({ node }) => node)) {
    if (!topology.graph.has(name) || topology.isDisabled(name) || skipped.includes(name) || own[0]!.reused) continue;
    const pin = topology.pin(name);
    const earlier = resultOf(topology, before, name);
    const failed = own.at(-1)!.status === 'error';
    after.set(topology.id(name), {
      jobId,
      name,
      fingerprint: topology.fingerprint(name),
      turn: pin !== undefined && earlier?.pin === pin ? earlier.turn : turn,
      sent: totals(own),
      runs: own.length,
      ...(failed && { failed }),
      ...(pin !== undefined && { pin }),
      ...((failed || cutShort.includes(name)) && { incomplete: true }),
    });
  }
  return Object.fromEntries(after);
}

/** The results after a node's present output was pinned, which outdates nothing. `topology` has the pin. */
export function recordPin(topology: Topology, results: Results, name: string): Results {
  const result = resultOf(topology, results, name);
  return result ? { ...results, [topology.id(name)]: { ...result, pin: topology.pin(name) } } : results;
}
