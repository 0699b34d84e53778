import {
  type Item,
  type JsonObject,
  type Memory,
  type NodeContext,
  NodeError,
  type NodeResult,
  type NodeType,
  relink,
  type Delivery,
} from '@millrace/node-kit';
import { description, type LoopParameters } from './description.ts';

/** The list and what has come back stay in the journal, so a turn costs the same however long the loop is. */
interface State {
  /** Null when the legacy order started the node with one empty item. */
  list: Delivery | null;
  position: number;
  currentRunIndex: number;
  maxRunIndex: number;
  noItemsLeft: boolean;
  done: boolean;
}

export const loopOverItems: NodeType<LoopParameters> = {
  description,
  traits: (_parameters, version) =>
    version === 1 ? {} : { outputs: 2, outputNames: version === 2 ? ['loop', 'done'] : ['done', 'loop'] },
  run,
};

async function run(context: NodeContext<LoopParameters>): Promise<NodeResult> {
  const { memory, version } = context;
  const { batchSize, options } = await context.parameters();
  const size = Math.floor(batchSize);
  if (size < 1)
    throw new NodeError(`The batch size is ${batchSize}, but must be 1 or more`, { parameter: 'batchSize' });

  const loopOutput = version === 3 ? 1 : 0;
  const before = memory.state as State | undefined;
  const isOver = version === 1 ? before?.noItemsLeft : before?.done;
  const goesOn = before && !options.reset && (!isOver || memory.isFedBackFrom(loopOutput));
  const from = goesOn ? before.list : (memory.delivery ?? null);
  const [list = []] = goesOn ? await memory.read(from ? [from] : []) : [context.items];
  const start = goesOn ? before.position : 0;
  const batch = list.slice(start, start + size).map((item, index) => linked(item, start + index, from));
  if (version === 1 && batch.length === 0) return undefined;

  const state: State = {
    list: from,
    position: start + batch.length,
    currentRunIndex: goesOn ? before.currentRunIndex + 1 : 0,
    maxRunIndex: goesOn ? before.maxRunIndex : Math.ceil(list.length / size),
    noItemsLeft: start + batch.length >= list.length,
    done: batch.length === 0,
  };
  const done = state.done ? await returned(memory, state.currentRunIndex) : [];
  const outputs = version === 3 ? [done, batch] : [batch, done].slice(0, version);
  return { outputs, state: state as unknown as JsonObject };
}

function linked(item: Item, index: number, from: Delivery | null): Item {
  return relink(item, from ? { item: index, from } : index);
}

/** All that came back in the last `turns` runs, in order of arrival. */
async function returned(memory: Memory, turns: number): Promise<Item[]> {
  if (turns === 0) return [];
  const deliveries = await memory.deliveries(turns);
  const lists = await memory.read(deliveries);
  return lists.flatMap((items, turn) => items.map((item, index) => linked(item, index, deliveries[turn]!)));
}
