import { isObject, jsonParameter, NodeError, type NodeType, parseJson, toText } from '@millrace/node-kit';

interface Parameters {
  errorType: 'errorMessage' | 'errorObject';
  errorMessage?: string;
  errorObject?: unknown;
}

function errorFrom(errorObject: unknown): NodeError {
  const value = jsonParameter(errorObject, 'errorObject', parseJson);
  const { message, description, error } = isObject(value) ? value : {};
  const text = [message, description, error].find((field) => typeof field === 'string' && field !== '');
  return new NodeError(toText(text ?? value), {
    description: typeof description === 'string' ? description : undefined,
    metadata: isObject(value) ? value : undefined,
  });
}

export const stopAndError: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.stopAndError',
    displayName: 'Stop And Error',
    description: 'Fails on purpose.',
    version: [1],
    properties: [
      {
        name: 'errorType',
        displayName: 'Fail with',
        type: 'options',
        default: 'errorMessage',
        options: [
          { name: 'A message', value: 'errorMessage' },
          { name: 'An object', value: 'errorObject' },
        ],
      },
      {
        name: 'errorMessage',
        displayName: 'Message',
        type: 'string',
        default: '',
        required: true,
        displayOptions: { show: { errorType: ['errorMessage'] } },
      },
      {
        name: 'errorObject',
        displayName: 'Object',
        description: 'The message is its `message`, `description` or `error`, or else all of it.',
        type: 'json',
        default: '',
        required: true,
        displayOptions: { show: { errorType: ['errorObject'] } },
      },
    ],
  },
  async run(context) {
    const { errorType, errorMessage, errorObject } = await context.parameters();
    throw errorType === 'errorObject'
      ? errorFrom(errorObject)
      : new NodeError(errorMessage || 'The workflow was stopped');
  },
};
