import { type Definition, type Edge, Graph, type WorkflowNode } from '@millrace/workflow';
import { renameReferences } from './references.ts';

export interface TestedWorkflow extends Pick<Definition, 'nodes' | 'connections'> {
  pinData?: Record<string, unknown[]> | null;
}

/** Results go by this, so that they outlast a new name. */
export const idOf = (node: WorkflowNode): string => node.id ?? node.name;

/** Two 32-bit FNV-1a sums. It tells edits apart, and guards against no one. */
function digest(value: unknown): string {
  const text = JSON.stringify(value);
  let [low, high] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}

const WITHOUT_EFFECT = new Set(['id', 'name', 'position', 'notes', 'notesInFlow', 'disabled', 'webhookId']);
const pinDigests = new WeakMap<unknown[], string>();

/** A workflow as manual runs see it: with its pins and loops, and with disabled nodes handing their input on. */
export class Topology {
  readonly graph: Graph;
  readonly #pins: Map<string, unknown[]>;
  readonly #ids: Map<string, string>;
  readonly #loops = new Map<string, ReadonlySet<string>>();

  constructor(readonly workflow: TestedWorkflow) {
    this.graph = new Graph(workflow);
    this.#pins = new Map(Object.entries(workflow.pinData ?? {}));
    this.#ids = new Map(workflow.nodes.map((node) => [node.name, `#${idOf(node)}`]));
    this.#findLoops();
  }

  id(name: string): string {
    return idOf(this.graph.node(name));
  }

  isDisabled(name: string): boolean {
    return this.graph.node(name).disabled === true;
  }

  /** A digest of the node's pin, if it has one. */
  pin(name: string): string | undefined {
    const items = this.#pins.get(name);
    if (items && !pinDigests.has(items)) pinDigests.set(items, digest(items));
    return items && pinDigests.get(items);
  }

  /** The nodes on a cycle with this one, itself included. Empty outside a loop. */
  loop(name: string): ReadonlySet<string> {
    return this.#loops.get(name) ?? new Set();
  }

  /** The connections that feed a node, each traced back through disabled nodes. */
  sources(name: string): Edge[] {
    const passed = new Set<string>();
    const edges = [...this.graph.incoming(name)];
    for (const edge of edges) {
      if (!this.isDisabled(edge.from) || passed.has(edge.from)) continue;
      passed.add(edge.from);
      edges.push(...this.graph.incoming(edge.from).map((before) => ({ ...before, input: edge.input })));
    }
    return edges.filter(({ from }) => !this.isDisabled(from));
  }

  /** Of all that decides a node's output besides its input: parameters, settings, and where the input comes from. */
  fingerprint(name: string): string {
    const node = this.graph.node(name);
    const own = Object.entries({ ...node, parameters: renameReferences(node.parameters, this.#ids) })
      .filter(([key, value]) => !WITHOUT_EFFECT.has(key) && value !== undefined && value !== false)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const sources = this.sources(name).map(({ from, output, input }) => `${this.id(from)}:${output}:${input}`);
    return digest([own, sources.sort()]);
  }

  #findLoops(): void {
    // Peeling off what has nothing before it leaves only loops and what follows them, which is mostly nothing.
    const waiting = new Map(this.workflow.nodes.map(({ name }) => [name, this.graph.incoming(name).length]));
    const free = [...waiting.keys()].filter((name) => waiting.get(name) === 0);
    for (const name of free) {
      waiting.delete(name);
      for (const { to } of this.graph.outgoing(name)) {
        if (waiting.set(to, waiting.get(to)! - 1).get(to) === 0) free.push(to);
      }
    }
    for (const name of waiting.keys()) {
      if (this.#loops.has(name)) continue;
      const after = this.graph.reach(this.graph.outgoing(name).map(({ to }) => to));
      if (!after.has(name)) continue;
      const members = new Set([...after].filter((each) => this.graph.upstream(name).has(each)));
      for (const member of members) this.#loops.set(member, members);
    }
  }
}
