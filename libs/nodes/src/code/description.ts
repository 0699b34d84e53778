import type { NodeDescription } from '@millrace/node-kit';

export interface CodeParameters {
  mode: 'runOnceForAllItems' | 'runOnceForEachItem';
  language: 'javaScript';
  jsCode: string;
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.code',
  displayName: 'Code',
  description: 'Runs JavaScript in the sandbox, once for all items or once for each.',
  version: [1, 2],
  properties: [
    {
      name: 'mode',
      displayName: 'Mode',
      type: 'options',
      default: 'runOnceForAllItems',
      noDataExpression: true,
      options: [
        { name: 'Once for All Items', value: 'runOnceForAllItems' },
        { name: 'Once for Each Item', value: 'runOnceForEachItem' },
      ],
    },
    {
      name: 'language',
      displayName: 'Language',
      type: 'options',
      default: 'javaScript',
      noDataExpression: true,
      options: [{ name: 'JavaScript', value: 'javaScript' }],
    },
    { name: 'jsCode', displayName: 'JavaScript', type: 'string', default: '', evaluation: 'never' },
    // Declared so that the Python left behind in a JavaScript node is dropped, and Python is refused by `language`.
    {
      name: 'pythonCode',
      displayName: 'Python',
      type: 'string',
      default: '',
      evaluation: 'never',
      displayOptions: { show: { language: ['python', 'pythonNative'] } },
    },
  ],
};
