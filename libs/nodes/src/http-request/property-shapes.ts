import { type Property, rows, flag } from '@millrace/node-kit';

export const nameField: Property = { name: 'name', displayName: 'Name', type: 'string', default: '' };
export const valueField: Property = {
  name: 'value',
  displayName: 'Value',
  type: 'string',
  default: '',
  evaluation: 'keepType',
};

export function pairRows(name: string, displayName: string, group: string, values = [nameField, valueField]): Property {
  return rows(name, displayName, group, values);
}

export const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'].map((value) => ({
  name: value,
  value,
}));

/** The options that every version has. */
export const connectionOptions: Property[] = [
  {
    name: 'timeout',
    displayName: 'Time limit (ms)',
    description: 'For one call, with its reply.',
    type: 'number',
    default: 300_000,
  },
  {
    name: 'proxy',
    displayName: 'Proxy',
    description: 'Such as `http://proxy.example.com:3128`.',
    type: 'string',
    default: '',
  },
  flag('sendCredentialsOnCrossOriginRedirect', 'Let credentials follow a redirect to another origin'),
  {
    name: 'idempotencyHeader',
    displayName: 'Idempotency header',
    description: "Sends a key under this name that stays the same whenever an item's call is repeated.",
    type: 'string',
    default: 'Idempotency-Key',
  },
];
