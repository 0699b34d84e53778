import type { NodeDescription } from '@millrace/node-kit';
import { twoWayProperties } from '../conditions/two-way.ts';

export const description: NodeDescription = {
  name: 'n8n-nodes-base.filter',
  displayName: 'Filter',
  description: 'Passes on the items for which its conditions hold.',
  version: [1, 2, 2.1, 2.2, 2.3],
  properties: [
    ...twoWayProperties,
    {
      name: 'combineConditions',
      displayName: 'Conditions That Must Hold',
      type: 'options',
      default: 'AND',
      options: [
        { name: 'All', value: 'AND' },
        { name: 'Any', value: 'OR' },
      ],
      displayOptions: { show: { '@version': [1] } },
    },
  ],
};
