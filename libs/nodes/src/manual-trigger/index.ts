import type { NodeType } from '@millrace/node-kit';

export const manualTrigger: NodeType = {
  description: {
    name: 'n8n-nodes-base.manualTrigger',
    displayName: 'Manual Trigger',
    description: 'Starts the workflow by hand. A sub-workflow without a trigger of its own starts here too.',
    version: [1],
    properties: [],
  },
  trigger: { on: 'manual' },
};
