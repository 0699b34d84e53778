// The two nodes that came before Code. Each is Code with a few lines around its source.
import type { CodeTask, NodeDescription, NodeType } from '@millrace/node-kit';
import { runScript, traitsOf } from './script.ts';

interface FunctionParameters {
  functionCode: string;
}

/** `wrap` keeps the source on the first line, so that errors name the right one. */
function olderNode(
  names: Pick<NodeDescription, 'name' | 'displayName' | 'description'>,
  mode: CodeTask['mode'],
  defaultSource: string,
  wrap: (source: string) => string,
): NodeType<FunctionParameters> {
  const older = 'const getWorkflowStaticData = $getWorkflowStaticData, evaluateExpression = $evaluateExpression;';
  return {
    description: {
      ...names,
      version: [1],
      properties: [
        {
          name: 'functionCode',
          displayName: 'JavaScript',
          type: 'string',
          default: defaultSource,
          evaluation: 'never',
        },
      ],
    },
    traits: ({ functionCode }) => traitsOf(functionCode, mode),
    run: (context) => runScript(context, older + wrap(context.typed.functionCode), mode),
  };
}

export const functionNode = olderNode(
  { name: 'n8n-nodes-base.function', displayName: 'Function', description: 'Runs JavaScript once for all items.' },
  'allItems',
  'return items;',
  (source) => `return (async () => {${source}\n})();`,
);

export const functionItemNode = olderNode(
  {
    name: 'n8n-nodes-base.functionItem',
    displayName: 'Function Item',
    description: 'Runs JavaScript on the JSON of each item.',
  },
  'eachItem',
  'return item;',
  (source) =>
    'const getBinaryData = () => $input.item.binary, setBinaryData = (files) => { $input.item.binary = files; };' +
    `return (async (item) => (async () => {${source}\n})())($json).then((json) => {` +
    `if (!json) throw new Error('The code must return an object'); return { json, binary: $input.item.binary }; });`,
);
