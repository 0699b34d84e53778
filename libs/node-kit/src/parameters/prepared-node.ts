import { compileTemplate, evaluateTemplates, type RunScope, type SlowPath, type Template } from '@millrace/expressions';
import { type JsonObject, messageOf, NodeError, type WorkflowNode } from '@millrace/workflow';
import type { NodeType, Traits } from '../node-type.ts';
import { ParameterReader } from './reader.ts';
import type { Tree } from './tree.ts';
import { isExpression, Level } from './visibility.ts';

/** A fault in one package's code must not keep a workflow from being read. */
function traitsOf(type: NodeType, parameters: JsonObject, version: number): Traits {
  try {
    return type.traits?.(parameters, version) ?? {};
  } catch (error) {
    return { problems: [`The node type "${type.description.name}" has failed: ${messageOf(error)}`] };
  }
}

/** A workflow's node together with its type, read and compiled once for each workflow version. */
export class PreparedNode {
  readonly traits: Traits = {};
  /** Why the node cannot run. */
  readonly problems: string[] = [];
  readonly #tree: Tree;
  readonly #templates: ParameterReader['templates'] = [];
  #compiled: { template: Template; parameter: string }[] | undefined;

  constructor(
    readonly node: WorkflowNode,
    readonly type: NodeType | undefined,
  ) {
    this.#tree = { typed: node.parameters };
    if (!type) {
      this.problems.push(`The node type "${node.type}" is not supported`);
    } else if (!type.description.version.includes(node.typeVersion)) {
      const known = type.description.version.join(', ');
      this.problems.push(`Version ${node.typeVersion} of "${node.type}" is not supported; these are: ${known}`);
    } else {
      const reader = new ParameterReader();
      this.#tree = reader.read(new Level(type.description.properties, node.parameters, node.typeVersion));
      this.#templates = reader.templates;
      // A node may trust its parameters, so it is not asked about ones that were refused.
      if (reader.problems.length === 0) this.traits = traitsOf(type, this.parameters, node.typeVersion);
      this.problems.push(...reader.problems, ...(this.traits.problems ?? []));
    }
  }

  /** With defaults, and expressions as their text. */
  get parameters(): JsonObject {
    return this.#tree.typed as JsonObject;
  }

  /** For the editor, which offers credentials and outputs while parameters are still missing. Never run on these. */
  get likelyTraits(): Traits {
    const { type, node, parameters, problems, traits } = this;
    return type && problems.length > 0 ? traitsOf(type, parameters, node.typeVersion) : traits;
  }

  /** See `NodeContext.parametersFor`. */
  async evaluate(scope: RunScope, indexes: number[], slowPath: SlowPath): Promise<(index: number) => unknown> {
    const { typed, fill } = this.#tree;
    if (!fill) return () => typed;
    this.#compiled ??= this.#templates.map(({ source, style, parameter }) => ({
      template: compileTemplate(source, style),
      parameter,
    }));
    const columns = await evaluateTemplates(this.#compiled, scope, indexes, slowPath);
    const first = indexes[0] ?? 0;
    if (indexes.every((index, row) => index === first + row)) return (index) => fill(columns, index - first);
    const rows = new Map(indexes.map((index, row) => [index, row]));
    return (index) => fill(columns, rows.get(index)!);
  }
}

/** See `NodeContext.evaluate`. */
export async function evaluateDeferred(
  deferred: unknown,
  scope: RunScope,
  index: number,
  slowPath: SlowPath,
  variables: JsonObject,
): Promise<unknown> {
  if (!isExpression(deferred)) return deferred;
  const templates = [{ template: compileTemplate(deferred.slice(1), 'text'), parameter: deferred }];
  const value = (await evaluateTemplates(templates, scope, [index], slowPath, variables))[0]![0];
  if (value instanceof NodeError) throw value;
  return value;
}
