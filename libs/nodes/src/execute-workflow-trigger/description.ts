import type { NodeDescription } from '@millrace/node-kit';

export interface TriggerParameters {
  inputSource?: 'workflowInputs' | 'jsonExample' | 'passthrough';
  workflowInputs?: { values?: { name: string }[] };
  jsonExample?: string;
  returnOutput?: 'lastRunOnly' | 'allRuns';
}

const types = ['any', 'string', 'number', 'boolean', 'array', 'object'].map((value) => ({ name: value, value }));

export const description: NodeDescription = {
  name: 'n8n-nodes-base.executeWorkflowTrigger',
  displayName: 'Execute Workflow Trigger',
  description: 'Starts when another workflow calls this one.',
  version: [1, 1.1, 1.2],
  properties: [
    {
      name: 'events',
      displayName: 'Event',
      type: 'options',
      default: 'worklfow_call',
      // Saved workflows spell it so.
      options: [{ name: 'A call', value: 'worklfow_call' }],
    },
    {
      name: 'inputSource',
      displayName: 'Inputs',
      type: 'options',
      default: 'workflowInputs',
      noDataExpression: true,
      options: [
        { name: 'These fields', value: 'workflowInputs' },
        { name: 'The fields of an example', value: 'jsonExample' },
        { name: 'Whatever is sent', value: 'passthrough' },
      ],
      displayOptions: { show: { '@version': [{ _cnd: { gte: 1.1 } }] } },
    },
    {
      name: 'workflowInputs',
      displayName: 'Fields',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      displayOptions: { show: { inputSource: ['workflowInputs'] } },
      options: [
        {
          name: 'values',
          displayName: 'Field',
          values: [
            { name: 'name', displayName: 'Name', type: 'string', default: '', evaluation: 'never' },
            { name: 'type', displayName: 'Type', type: 'options', default: 'string', options: types },
          ],
        },
      ],
    },
    {
      name: 'jsonExample',
      displayName: 'Example',
      type: 'string',
      default: '{}',
      evaluation: 'never',
      displayOptions: { show: { inputSource: ['jsonExample'] } },
    },
    {
      name: 'returnOutput',
      displayName: 'When the last node ran several times, return',
      type: 'options',
      default: 'lastRunOnly',
      noDataExpression: true,
      options: [
        { name: 'Its last run', value: 'lastRunOnly' },
        { name: 'All its runs', value: 'allRuns' },
      ],
      displayOptions: { show: { '@version': [{ _cnd: { lt: 1.2 } }] } },
    },
  ],
};
