import { type NodeTypes, PreparedWorkflow } from '@millrace/catalog';
import type { Definition, Edge, Graph } from '@millrace/workflow';
import { Suspect } from './suspect.ts';

/** No walk along connections goes further, which keeps the cost of a long chain linear. A rule then stays silent. */
export const LONGEST_WALK = 200;

/** Nodes that all searches of one workflow may visit. A gateway lints, and must not be held up by a huge graph. */
const MOST_VISITS = 1_000_000;

/** Ends a rule's look at a node, once the searches have used up their visits. */
export class Exhausted {}

/** The workflow that the rules look at. */
export class Subject {
  readonly workflow: PreparedWorkflow;
  readonly graph: Graph;
  readonly suspects: Suspect[];
  readonly loops: Suspect[];
  readonly hasTrigger: boolean;
  readonly #byName: Map<string, Suspect>;
  #mentioned: Set<string> | undefined;
  #visits = 0;

  constructor(
    definition: Definition,
    nodeTypes: NodeTypes,
    readonly codeModules: string[],
  ) {
    const snapshot = { ...definition, workflowId: '', versionId: '', name: '', active: false };
    this.workflow = new PreparedWorkflow('', snapshot, nodeTypes);
    this.graph = this.workflow.graph;
    this.suspects = definition.nodes.map(({ name }) => new Suspect(this.workflow.node(name)));
    this.#byName = new Map(this.suspects.map((suspect) => [suspect.name, suspect]));
    this.loops = this.suspects.filter(({ isLoop }) => isLoop);
    this.hasTrigger = this.suspects.some(({ role }) => role === 'trigger');
  }

  /** Every search calls this. */
  visit(count = 1): void {
    if ((this.#visits += count) > MOST_VISITS) throw new Exhausted();
  }

  get(name: string): Suspect {
    return this.#byName.get(name)!;
  }

  /** The nodes that one output leads to, at any distance, not going on through the barrier. */
  after(name: string, output?: number, barrier?: string | ((name: string) => boolean)): Set<string> {
    return this.reach(this.targets(name, output), barrier);
  }

  reach(names: string[], barrier?: string | ((name: string) => boolean)): Set<string> {
    this.visit();
    const found = this.graph.reach(names, barrier);
    this.visit(found.size);
    return found;
  }

  /** The nodes that lead to this one. */
  before(name: string): Suspect[] {
    this.visit();
    const found = [...this.graph.upstream(name).keys()];
    this.visit(found.length);
    return found.map((each) => this.get(each));
  }

  /** Searches backwards, since what a node reads is mostly near. */
  leadsTo(from: string, to: string): boolean {
    const found = new Set([to]);
    for (const name of found) {
      for (const edge of this.graph.incoming(name)) {
        this.visit();
        if (edge.from === from) return true;
        found.add(edge.from);
      }
    }
    return false;
  }

  targets(name: string, output?: number): string[] {
    const edges = this.graph.outgoing(name);
    this.visit(edges.length);
    return (output === undefined ? edges : edges.filter((edge) => edge.output === output)).map(({ to }) => to);
  }

  /** The connections that a node's items have surely come by, nearest first: as far back as there is only one way. */
  wayTo(last: Edge): Edge[] {
    const way = [last];
    while (way.length < LONGEST_WALK) {
      const edges = this.feeding(way.at(-1)!.from);
      if (edges.length !== 1 || way.includes(edges[0]!)) break;
      way.push(edges[0]!);
    }
    return way;
  }

  /** A node's incoming connections, without the ways back into a loop. */
  feeding(name: string): readonly Edge[] {
    const suspect = this.get(name);
    const edges = this.graph.incoming(name);
    this.visit(edges.length);
    if (!suspect.isLoop) return edges;
    const body = this.bodyOf(suspect);
    return edges.filter(({ from }) => !body.has(from));
  }

  /** What a loop's turns run. */
  bodyOf(loop: Suspect): Set<string> {
    this.visit();
    return (loop.body ??= this.after(loop.name, loop.loopOutput, loop.name));
  }

  /** Whether an expression or Code reads the node by its name. */
  isMentioned(name: string): boolean {
    this.#mentioned ??= new Set(this.suspects.flatMap(({ reads }) => reads.flatMap(({ node }) => node ?? [])));
    return this.#mentioned.has(name);
  }
}
