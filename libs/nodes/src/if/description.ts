import type { NodeDescription } from '@millrace/node-kit';
import { twoWayProperties } from '../conditions/two-way.ts';

export const description: NodeDescription = {
  name: 'n8n-nodes-base.if',
  displayName: 'If',
  description: 'Sends each item to the first output when its conditions hold, and to the second when they do not.',
  version: [1, 2, 2.1, 2.2, 2.3],
  properties: [
    ...twoWayProperties,
    {
      name: 'combineOperation',
      displayName: 'Conditions That Must Hold',
      type: 'options',
      default: 'all',
      options: [
        { name: 'All', value: 'all' },
        { name: 'Any', value: 'any' },
      ],
      displayOptions: { show: { '@version': [1] } },
    },
  ],
};
