import type { Property } from '@millrace/node-kit';

// The editor copies these two switches into the options of each list of conditions, and only that copy decides.

export const ignoreCase: Property = { name: 'ignoreCase', displayName: 'Ignore Case', type: 'boolean', default: true };

export const looseTypeValidation: Property = {
  name: 'looseTypeValidation',
  displayName: 'Convert Types Where Required',
  type: 'boolean',
  default: false,
};

export const conditions: Property = { name: 'conditions', displayName: 'Conditions', type: 'filter', default: {} };
