import type { NodeDescription } from '@millrace/node-kit';

export interface LimitParameters {
  maxItems: number;
  keep: 'firstItems' | 'lastItems';
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.limit',
  displayName: 'Limit',
  description: 'Keeps the first or the last few items.',
  version: [1],
  properties: [
    { name: 'maxItems', displayName: 'Max Items', type: 'number', default: 1 },
    {
      name: 'keep',
      displayName: 'Keep',
      type: 'options',
      default: 'firstItems',
      options: [
        { name: 'First Items', value: 'firstItems' },
        { name: 'Last Items', value: 'lastItems' },
      ],
    },
  ],
};
