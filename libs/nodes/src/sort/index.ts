import { type Item, type NodeContext, NodeError, type NodeType, relink } from '@millrace/node-kit';
import { orderByFields } from './by-fields.ts';
import { description, type SortParameters } from './description.ts';

export const sort: NodeType<SortParameters> = {
  description,
  run: async (context) => ({ outputs: [await sortItems(context, await context.parameters())] }),
};

export async function sortItems(context: NodeContext<unknown>, parameters: SortParameters): Promise<Item[]> {
  return (await orderOf(context, parameters)).map((index) => relink(context.items[index]!, index));
}

function orderOf(context: NodeContext<unknown>, parameters: SortParameters): number[] | Promise<number[]> {
  switch (parameters.type) {
    case 'simple':
      return orderByFields(context.items, parameters);
    case 'random': {
      const keys = context.items.map(() => Math.random());
      return [...keys.keys()].sort((a, b) => keys[a]! - keys[b]!);
    }
    case 'code':
      return orderByCode(context, parameters.code ?? '');
  }
}

/** Only indexes come back from the sandbox, so the code cannot change an item. */
async function orderByCode(context: NodeContext<unknown>, code: string): Promise<number[]> {
  const parameter = 'code';
  if (!/\breturn\b/.test(code)) throw new NodeError('The code must return how a compares with b', { parameter });
  const source = `const compare = (a, b) => { ${code}\n};
return { json: { order: [...items.keys()].sort((a, b) => compare(items[a], items[b])) } };`;
  const { outputs, failures } = await context.runCode({ source, mode: 'allItems' });
  if (failures?.[0]) throw failures[0].error;

  const order = outputs[0]?.[0]?.json.order;
  const indexes = new Set(Array.isArray(order) ? order : []);
  if (indexes.size !== context.items.length || !context.items.every((_, index) => indexes.has(index))) {
    throw new NodeError('The code may only compare a with b, not add or remove items', { parameter });
  }
  return [...indexes] as number[];
}
