import type { NodeType } from '@millrace/node-kit';

export const noOp: NodeType = {
  description: {
    name: 'n8n-nodes-base.noOp',
    displayName: 'No Op',
    description: 'Passes its items on.',
    version: [1],
    properties: [],
  },
};
