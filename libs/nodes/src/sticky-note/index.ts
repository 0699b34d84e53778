import type { NodeType } from '@millrace/node-kit';

export const stickyNote: NodeType = {
  description: {
    name: 'n8n-nodes-base.stickyNote',
    displayName: 'Sticky Note',
    description: 'Text on the canvas. It never runs.',
    version: [1],
    properties: [
      { name: 'content', displayName: 'Text', type: 'string', default: '', evaluation: 'never' },
      { name: 'width', displayName: 'Width', type: 'number', default: 240 },
      { name: 'height', displayName: 'Height', type: 'number', default: 160 },
      { name: 'color', displayName: 'Colour', type: 'string', default: 1, evaluation: 'never' },
    ],
  },
};
