import type { DisplayOptions, Property } from '@millrace/node-kit';

export const disableDotNotation: Property = {
  name: 'disableDotNotation',
  displayName: 'Disable Dot Notation',
  description: 'Takes a name such as "a.b" as one key, not as a path.',
  type: 'boolean',
  default: false,
};

/** A parameter to read with `fieldNames`. */
export function fieldList(name: string, displayName: string, displayOptions?: DisplayOptions): Property {
  const description = 'Names with commas between them.';
  return { name, displayName, description, type: 'string', default: '', evaluation: 'keepType', displayOptions };
}
