import type { DisplayOptions, OptionsProperty, Property } from '@millrace/node-kit';

export type Show = NonNullable<DisplayOptions['show']>;

/** Options from their values and labels. */
export function choices(labels: Record<string, string>): OptionsProperty['options'] {
  return Object.entries(labels).map(([value, name]) => ({ name, value }));
}

export function shownWhen(show: Show, properties: Property[]): Property[] {
  return properties.map((property) => ({
    ...property,
    displayOptions: { ...property.displayOptions, show: { ...show, ...property.displayOptions?.show } },
  }));
}

export function toggle(name: string, displayName: string, isOn = false): Property {
  return { name, displayName, type: 'boolean', default: isOn };
}

export const nameField: Property = { name: 'name', displayName: 'Name', type: 'string', default: '' };
export const valueField: Property = {
  name: 'value',
  displayName: 'Value',
  type: 'string',
  default: '',
  evaluation: 'keepType',
};

/** A list of rows under `name.group`. */
export function rows(name: string, displayName: string, group: string, values = [nameField, valueField]): Property {
  const options = [{ name: group, displayName, values }];
  return { name, displayName, type: 'fixedCollection', default: {}, typeOptions: { multipleValues: true }, options };
}

/** One row under `name.group`. */
export function section(name: string, displayName: string, group: string, values: Property[]): Property {
  return { name, displayName, type: 'fixedCollection', default: {}, options: [{ name: group, displayName, values }] };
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
  toggle('sendCredentialsOnCrossOriginRedirect', 'Let credentials follow a redirect to another origin'),
  {
    name: 'idempotencyHeader',
    displayName: 'Idempotency header',
    description: "Sends a key under this name that stays the same whenever an item's call is repeated.",
    type: 'string',
    default: 'Idempotency-Key',
  },
];
