import type { NodeDescription } from '@millrace/node-kit';

export interface InputMapping {
  value?: Record<string, unknown> | null;
  schema?: { id: string; type?: string; removed?: boolean }[];
  attemptToConvertTypes?: boolean;
  convertFieldsToString?: boolean;
}

export interface CallParameters {
  source: 'database' | 'parameter';
  workflowId?: string;
  workflowJson?: unknown;
  workflowInputs?: InputMapping;
  mode: 'once' | 'each';
  options: { waitForSubWorkflow?: boolean };
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.executeWorkflow',
  displayName: 'Execute Workflow',
  description: 'Runs another workflow as a job of this execution.',
  version: [1, 1.1, 1.2, 1.3, 1.4],
  properties: [
    {
      name: 'operation',
      displayName: 'Operation',
      type: 'options',
      default: 'call_workflow',
      options: [{ name: 'Call a workflow', value: 'call_workflow' }],
    },
    {
      name: 'source',
      displayName: 'Source',
      type: 'options',
      default: 'database',
      noDataExpression: true,
      options: [
        { name: 'A saved workflow', value: 'database' },
        { name: 'JSON', value: 'parameter' },
      ],
    },
    {
      name: 'workflowId',
      displayName: 'Workflow',
      type: 'resourceLocator',
      default: '',
      required: true,
      displayOptions: { show: { source: ['database'] } },
    },
    {
      name: 'workflowJson',
      displayName: 'Workflow JSON',
      type: 'json',
      default: '',
      required: true,
      displayOptions: { show: { source: ['parameter'] } },
    },
    {
      name: 'workflowInputs',
      displayName: 'Inputs',
      type: 'resourceMapper',
      default: {},
      displayOptions: { show: { source: ['database'], '@version': [{ _cnd: { gte: 1.2 } }] } },
    },
    {
      name: 'mode',
      displayName: 'Call',
      type: 'options',
      default: 'once',
      noDataExpression: true,
      options: [
        { name: 'Once, with all items', value: 'once' },
        { name: 'For each item', value: 'each' },
      ],
    },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [{ name: 'waitForSubWorkflow', displayName: 'Wait for the result', type: 'boolean', default: true }],
    },
  ],
};
