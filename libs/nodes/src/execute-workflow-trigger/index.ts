import { isObject, type Item, jsonParameter, NodeError, type NodeType, parseJson } from '@millrace/node-kit';
import { description, type TriggerParameters } from './description.ts';

export const executeWorkflowTrigger: NodeType<TriggerParameters> = {
  description,
  trigger: {
    on: 'call',
    receive,
    returnsAllRuns: ({ returnOutput }, version) => version >= 1.2 || returnOutput === 'allRuns',
  },
};

function receive(items: Item[], parameters: TriggerParameters): Item[] {
  const names = declaredInputs(parameters);
  if (!names) return items;
  return items.map((item) => {
    const fields = names.map((name) => [name, Object.hasOwn(item.json, name) ? item.json[name] : null]);
    return { ...item, json: Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Item['json'] };
  });
}

/** None when the workflow takes whatever is sent. */
function declaredInputs({ inputSource, workflowInputs, jsonExample }: TriggerParameters): string[] | undefined {
  if (inputSource === 'workflowInputs') return (workflowInputs?.values ?? []).map(({ name }) => name);
  if (inputSource !== 'jsonExample') return undefined;
  const example = jsonParameter(jsonExample, 'jsonExample', parseJson);
  if (!isObject(example)) throw new NodeError("The example of the sub-workflow's inputs must be a JSON object");
  return Object.keys(example);
}
