import type { NodeType } from '@millrace/node-kit';

export const errorTrigger: NodeType = {
  description: {
    name: 'n8n-nodes-base.errorTrigger',
    displayName: 'Error Trigger',
    description: 'Starts when an execution fails: one of this workflow, or of one that names it as its error workflow.',
    version: [1],
    properties: [],
  },
  trigger: { on: 'error' },
};
