import { type Failure, Plan } from '@millrace/engine';
import type { FinalStatus, Origin } from '@millrace/journal';
import { compileKey, type KeyOf, type NodeType, PreparedNode, type Trigger } from '@millrace/node-kit';
import type { Definition, Graph, JsonObject, WorkflowSettings } from '@millrace/workflow';

/** All that decides how a workflow runs. It is stored under the hash of its content, and executions refer to that. */
export interface Snapshot extends Definition {
  workflowId: string;
  versionId: string;
  name: string;
  active: boolean;
}

export type NodeTypes = ReadonlyMap<string, NodeType>;

/** A snapshot, ready to run. Each node is read when it is first needed. */
export class PreparedWorkflow {
  readonly plan: Plan;
  readonly graph: Graph;
  readonly settings: WorkflowSettings;
  readonly #nodes = new Map<string, PreparedNode>();
  readonly #triggers = new Map<string, PreparedNode[]>();
  #concurrencyKey: KeyOf | undefined;
  readonly #hasResponder = new Map<string, boolean>();

  constructor(
    readonly id: string,
    readonly snapshot: Snapshot,
    private readonly types: NodeTypes,
  ) {
    this.plan = new Plan(snapshot);
    this.graph = this.plan.graph;
    this.settings = snapshot.settings;
  }

  node(name: string): PreparedNode {
    let prepared = this.#nodes.get(name);
    if (!prepared) {
      const node = this.graph.node(name);
      this.#nodes.set(name, (prepared = new PreparedNode(node, this.types.get(node.type))));
    }
    return prepared;
  }

  enabledNodes(): PreparedNode[] {
    return this.snapshot.nodes.filter(({ disabled }) => !disabled).map(({ name }) => this.node(name));
  }

  triggers(on: Trigger<unknown>['on']): PreparedNode[] {
    let found = this.#triggers.get(on);
    if (!found) this.#triggers.set(on, (found = this.enabledNodes().filter(({ type }) => type?.trigger?.on === on)));
    return found;
  }

  /** Whether a node that answers requests follows this one, before any other that takes a request of its own. */
  hasResponderAfter(name: string): boolean {
    let found = this.#hasResponder.get(name);
    if (found === undefined) {
      const reached = this.graph.reach([name], (each) => each !== name && this.node(each).traits.takesRequest === true);
      found = [...reached].some((each) => !this.graph.node(each).disabled && this.node(each).traits.responds);
      this.#hasResponder.set(name, found);
    }
    return found;
  }

  /** Throws `NodeError` when `concurrencyKey` is not an expression that a gateway can evaluate. */
  get concurrencyKey(): KeyOf | undefined {
    const source = this.settings.concurrencyKey;
    return source ? (this.#concurrencyKey ??= compileKey('concurrencyKey', source)) : undefined;
  }

  /** Whether its settings say to keep nothing of an execution that ends like that. */
  discards({ mode, isTest }: Origin, status: FinalStatus): true | undefined {
    const keep = this.settings[status === 'success' ? 'saveDataSuccessExecution' : 'saveDataErrorExecution'];
    return (keep === 'none' && mode !== 'integrated' && !isTest) || undefined;
  }

  /** Its own time zone, else the instance's. */
  timezone(fallback: string): string {
    const { timezone } = this.settings;
    return timezone && timezone !== 'DEFAULT' ? timezone : fallback;
  }

  /** A failure as the API and error workflows show it. */
  describeFailure(failure: Failure, nodeName?: string): JsonObject {
    const { message, description = null, parameter, itemIndex, httpCode, metadata, origin } = failure;
    const node = origin ?? (nodeName !== undefined && this.graph.has(nodeName) ? this.graph.node(nodeName) : undefined);
    return {
      name: httpCode ? 'NodeApiError' : 'NodeOperationError',
      message,
      description,
      ...(httpCode && { httpCode }),
      ...(typeof metadata?.type === 'string' && { type: metadata.type }),
      ...(node && { node: { name: node.name, type: node.type, parameters: node.parameters as JsonObject } }),
      context: {
        ...(itemIndex !== undefined && { itemIndex }),
        ...(parameter && { parameter }),
        ...(metadata && { metadata }),
      },
    };
  }

  /** Whether `callerPolicy` lets that workflow call this one, or use it as its error workflow. */
  allowsCaller(workflowId: string): boolean {
    const { callerPolicy, callerIds = '' } = this.settings;
    if (callerPolicy !== 'workflowsFromAList') return callerPolicy !== 'none';
    return callerIds.split(',').some((id) => id.trim() === workflowId);
  }
}
