import type { NodeDescription } from '@millrace/node-kit';

export interface LoopParameters {
  batchSize: number;
  options: { reset?: boolean };
}

const batchSize = { name: 'batchSize', displayName: 'Batch size', type: 'number' } as const;

export const description: NodeDescription = {
  name: 'n8n-nodes-base.splitInBatches',
  displayName: 'Loop Over Items',
  description: 'Sends its items round a loop a batch at a time, and collects what comes back.',
  version: [1, 2, 3],
  properties: [
    { ...batchSize, default: 10, displayOptions: { show: { '@version': [1, 2] } } },
    { ...batchSize, default: 1, displayOptions: { show: { '@version': [3] } } },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        {
          name: 'reset',
          displayName: 'Start again',
          description: 'When true, the items that arrive become the list.',
          type: 'boolean',
          default: false,
        },
      ],
    },
  ],
};
