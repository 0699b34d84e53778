import type { Definition, WorkflowNode } from './format.ts';

/** One `main` connection. */
export interface Edge {
  from: string;
  output: number;
  to: string;
  input: number;
}

const NO_EDGES: readonly Edge[] = [];

/** Questions about a workflow's `main` connections. Costly answers are worked out once. */
export class Graph {
  readonly #nodes: Map<string, WorkflowNode>;
  readonly #outgoing: Map<string, Edge[]>;
  readonly #incoming: Map<string, Edge[]>;
  readonly #upstream = new Map<string, Map<string, Edge>>();

  constructor({ nodes, connections }: Pick<Definition, 'nodes' | 'connections'>) {
    const edges = Object.entries(connections).flatMap(([from, { main = [] }]) =>
      main.flatMap((targets, output) =>
        (targets ?? []).map(({ node, index }) => ({ from, output, to: node, input: index })),
      ),
    );
    this.#nodes = new Map(nodes.map((node) => [node.name, node]));
    this.#outgoing = Map.groupBy(edges, ({ from }) => from);
    this.#incoming = Map.groupBy(edges, ({ to }) => to);
  }

  has(name: string): boolean {
    return this.#nodes.has(name);
  }

  node(name: string): WorkflowNode {
    const node = this.#nodes.get(name);
    if (!node) throw new Error(`The workflow has no node named "${name}"`);
    return node;
  }

  /** By output number, then in the order of the connection list. */
  outgoing(name: string): readonly Edge[] {
    return this.#outgoing.get(name) ?? NO_EDGES;
  }

  incoming(name: string): readonly Edge[] {
    return this.#incoming.get(name) ?? NO_EDGES;
  }

  /** The number of inputs up to the last connected one. */
  inputCount(name: string): number {
    return this.incoming(name).reduce((count, { input }) => Math.max(count, input + 1), 1);
  }

  /** Every node that leads to this one, each with the first connection of its shortest way here. */
  upstream(name: string): ReadonlyMap<string, Edge> {
    let found = this.#upstream.get(name);
    if (!found) {
      found = new Map();
      const queue = [...this.incoming(name)];
      for (const edge of queue) {
        if (found.has(edge.from)) continue;
        found.set(edge.from, edge);
        queue.push(...this.incoming(edge.from));
      }
      this.#upstream.set(name, found);
    }
    return found;
  }

  /** The given nodes and all that they lead to, nearest first, not going on through a barrier. */
  reach(names: Iterable<string>, barrier?: string | ((name: string) => boolean)): Set<string> {
    const found = new Set(names);
    for (const name of found) {
      const isBarrier = typeof barrier === 'function' ? barrier(name) : name === barrier;
      if (!isBarrier) for (const { to } of this.outgoing(name)) found.add(to);
    }
    return found;
  }

  /** The nodes that can run more than once in a job: those at or after a node with several connections in. */
  repeatable(): Set<string> {
    return this.reach([...this.#incoming].filter(([, edges]) => edges.length > 1).map(([name]) => name));
  }
}
