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
import { mappedItem } from './inputs.ts';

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
  if (context.typed.mode === 'once') return { call: await callFor(context, context.pending()) };
  const [index] = context.pending(1);
  if (index === undefined) return { outputs: [[]] };
  try {
    return { call: await callFor(context, [index]) };
  } catch (thrown) {
    if (context.onError === 'stopWorkflow') throw thrown;
    return { outputs: [], failures: [{ index, error: toNodeError(thrown) }], progress: { done: 1 } };
  }
}

async function callFor(context: Context, indexes: number[]): Promise<Call> {
  const isMapped = Boolean(context.typed.workflowInputs?.schema?.length);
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
