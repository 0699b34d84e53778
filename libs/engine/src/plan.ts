import { type Definition, type Edge, Graph } from '@millrace/workflow';

const QUOTED_NAME = /\$(?:\(|node\[|items\()\s*(['"`])((?:\\.|[^\\])+?)\1|\$node\.([\w$]+)/g;

/** What the engine works out once for each workflow version. */
export class Plan {
  readonly graph: Graph;
  readonly isLegacy: boolean;
  readonly #remembered: Set<string>;
  readonly #lastFirst = new Map<string, Edge[]>();

  constructor(definition: Definition) {
    const { nodes, settings } = definition;
    this.graph = new Graph(definition);
    this.isLegacy = settings.executionOrder !== 'v1';
    const pullsFeeders = this.isLegacy && nodes.some(({ name }) => this.graph.inputCount(name) > 1);
    this.#remembered = new Set(
      pullsFeeders
        ? nodes.map(({ name }) => name)
        : [...this.graph.repeatable(), ...nodes.flatMap(({ parameters }) => namesIn(parameters))],
    );
  }

  /**
   * Whether the cursor keeps a node's latest run. Any other node runs once at most and is not asked for by name, so
   * the cursor of a long chain stays small. A name that is made at run time is looked up in the journal.
   */
  remembers(node: string): boolean {
    return this.#remembered.has(node);
  }

  /** A node's connections, from the one whose target runs last to the one whose target runs first. */
  lastFirst(node: string): Edge[] {
    let edges = this.#lastFirst.get(node);
    if (!edges) {
      edges = this.graph.outgoing(node).toSorted((a, b) => {
        const [ax, ay] = this.graph.node(a.to).position;
        const [bx, by] = this.graph.node(b.to).position;
        return by - ay || bx - ax;
      });
      this.#lastFirst.set(node, edges);
    }
    return edges;
  }
}

function namesIn(value: unknown): string[] {
  if (typeof value === 'string')
    return [...value.matchAll(QUOTED_NAME)].map(([, , quoted, bare]) => bare ?? quoted!.replace(/\\(.)/g, '$1'));
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(namesIn) : [];
}
