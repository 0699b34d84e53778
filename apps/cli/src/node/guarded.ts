// The engine trusts what a built-in node gives, since the compiler has checked it. A package may be plain JavaScript.

import { isObject, messageOf, NodeError, type NodeType, type Outputs, type Traits } from '@millrace/node-kit';

function isItemList(items: unknown): boolean {
  return Array.isArray(items) && items.every((item) => isObject(item) && isObject(item.json));
}

function isResult(result: unknown): boolean {
  if (!isObject(result)) return result === undefined;
  if ('pause' in result || 'call' in result) return true;
  const { outputs } = result as Partial<Outputs>;
  return Array.isArray(outputs) && outputs.every(isItemList);
}

/** The same node, whose mistakes fail it by name: a wrong result when it runs, and a wrong route on publishing. */
export function guarded(node: NodeType): NodeType {
  const failure = `The node type "${node.description.name}" has failed`;
  const traits = (parameters: unknown, version: number): Traits => {
    const own = node.traits?.(parameters, version) ?? {};
    try {
      if (node.trigger?.on === 'webhook') node.webhook!.route(parameters, version);
      return own;
    } catch (error) {
      return { ...own, problems: [...(own.problems ?? []), `${failure}: ${messageOf(error)}`] };
    }
  };
  if (!node.run) return { ...node, traits };
  return {
    ...node,
    traits,
    async run(context) {
      const result = await node.run!(context);
      if (isResult(result)) return result;
      throw new NodeError(`${failure}: its result is not {outputs: [[{json: {…}}, …]]}`);
    },
  };
}
