import type { NodeDescription } from '@millrace/node-kit';

export interface CodeParameters {
  mode: 'runOnceForAllItems' | 'runOnceForEachItem';
  language: 'javaScript' | 'python' | 'pythonNative';
  jsCode: string;
  pythonCode: string;
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.code',
  displayName: 'Code',
  description: 'Runs JavaScript or Python in the sandbox, once for all items or once for each.',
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
      options: [
        { name: 'JavaScript', value: 'javaScript' },
        { name: 'Python', value: 'pythonNative' },
        { name: 'Python (older name)', value: 'python' },
      ],
    },
    {
      name: 'jsCode',
      displayName: 'JavaScript',
      type: 'string',
      default: '',
      evaluation: 'never',
      displayOptions: { show: { language: ['javaScript'] } },
    },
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
