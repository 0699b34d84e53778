import {
  type Call,
  definitionSchema,
  isObject,
  jsonParameter,
  type NodeContext,
  NodeError,
  type NodeResult,
  type NodeType,
  parseJson,
  toNodeError,
} from '@millrace/node-kit';
import { type CallParameters, description } from './description.ts';
import { hasInputs, isInputError, mappedItem } from './inputs.ts';

type Context = NodeContext<CallParameters>;

export const executeWorkflow: NodeType<CallParameters> = {
  description,
  traits: ({ mode, workflowId }) => ({
    failsAsOneItem: mode === 'once',
    calls: workflowId?.startsWith('=') ? undefined : workflowId,
  }),
  run,
};

async function run(context: Context): Promise<NodeResult> {
  const isOnce = context.typed.mode === 'once';
  const indexes = context.pending(isOnce ? undefined : 1);
  const [index] = indexes;
  if (!isOnce && index === undefined) return { outputs: [[]] };
  try {
    if (!isOnce && index === 0) await checkInputs(context);
    return { call: await callFor(context, indexes) };
  } catch (thrown) {
    const error = toNodeError(thrown);
    if (context.onError === 'stopWorkflow') throw error;
    if (isInputError(error)) return withoutCall(context, error);
    if (isOnce) throw error;
    return { outputs: [], failures: [{ index: index!, error }], progress: { done: 1 } };
  }
}

/** One bad input fails the node before the first of its calls is made. */
async function checkInputs(context: Context): Promise<void> {
  if (context.items.length === 1 || !hasInputs(context.typed.workflowInputs)) return;
  const indexes = context.pending();
  const parametersOf = await context.parametersFor(indexes);
  for (const index of indexes) {
    try {
      mappedItem(context.items[index]!, parametersOf(index).workflowInputs);
    } catch (thrown) {
      if (isInputError(toNodeError(thrown))) throw thrown;
    }
  }
}

function withoutCall(context: Context, error: NodeError): NodeResult {
  if (context.onError === 'continueRegularOutput') {
    context.warn(`No call was made, and the items passed on unchanged: ${error.message}`);
  }
  return { outputs: [], failures: context.pending().map((index) => ({ index, error, passTo: 0 })) };
}

async function callFor(context: Context, indexes: number[]): Promise<Call> {
  const isMapped = hasInputs(context.typed.workflowInputs);
  const first = indexes[0] ?? 0;
  const parametersOf = await context.parametersFor(isMapped && indexes.length > 0 ? indexes : [first]);
  const parameters = parametersOf(first);
  const items = indexes.map((index) =>
    isMapped ? mappedItem(context.items[index]!, parametersOf(index).workflowInputs) : context.items[index]!,
  );
  return { workflow: calleeOf(parameters), items, detached: parameters.options.waitForSubWorkflow === false };
}

function calleeOf({ source, workflowId = '', workflowJson }: CallParameters): Call['workflow'] {
  if (source === 'database') return { id: workflowId };
  const given = jsonParameter(workflowJson, 'workflowJson', parseJson);
  const { data, error } = definitionSchema.safeParse(isObject(given) ? { settings: {}, ...given } : given);
  if (data) return { definition: data };
  const [{ path, message }] = error.issues as [(typeof error.issues)[number]];
  throw new NodeError(`The parameter "workflowJson" is no workflow. At "${path.join('.')}": ${message}`, {
    parameter: 'workflowJson',
  });
}
