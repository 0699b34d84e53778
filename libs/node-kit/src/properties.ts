// Short ways to write the common kinds of property.

import type { DisplayOptions, OptionsProperty, Property, ScalarProperty, StructureProperty } from './description.ts';

export type Show = NonNullable<DisplayOptions['show']>;

export function text(name: string, displayName: string, byDefault = ''): ScalarProperty {
  return { name, displayName, type: 'string', default: byDefault };
}

export function requiredText(name: string, displayName: string, byDefault = ''): ScalarProperty {
  return { ...text(name, displayName, byDefault), required: true };
}

/** Takes whatever an expression gives, without making text of it. */
export function anyValue(name: string, displayName: string, byDefault = ''): ScalarProperty {
  return { ...text(name, displayName, byDefault), evaluation: 'keepType' };
}

export function number(name: string, displayName: string, byDefault = 0): ScalarProperty {
  return { name, displayName, type: 'number', default: byDefault };
}

export function flag(name: string, displayName: string, byDefault = false): ScalarProperty {
  return { name, displayName, type: 'boolean', default: byDefault };
}

/** Values with their labels, or values that are their own labels. */
export type Choices = Record<string, string> | readonly string[];

export function choices(given: Choices): OptionsProperty['options'] {
  return Object.entries(given).map(([key, name]) => ({ name, value: Array.isArray(given) ? name : key }));
}

/** The first choice is the default. */
export function choice(name: string, displayName: string, given: Choices, show?: Show): OptionsProperty {
  const options = choices(given);
  return { name, displayName, type: 'options', default: options[0]!.value, options, displayOptions: { show } };
}

/** A choice that decides which other parameters apply. */
export function selector(...given: Parameters<typeof choice>): OptionsProperty {
  return { ...choice(...given), noDataExpression: true };
}

export function collection(name: string, displayName: string, options: Property[]): Property {
  return { name, displayName, type: 'collection', default: {}, options };
}

/** One row under `name.group`. */
export function section(name: string, displayName: string, group: string, values: Property[]): Property {
  return { name, displayName, type: 'fixedCollection', default: {}, options: [{ name: group, displayName, values }] };
}

/** A list of rows under `name.group`. */
export function rows(name: string, displayName: string, group: string, values: Property[]): Property {
  const options = [{ name: group, displayName, values }];
  return { name, displayName, type: 'fixedCollection', default: {}, typeOptions: { multipleValues: true }, options };
}

/** Adds a condition to those that the properties have. */
export function shownWhen(show: Show, properties: Property[]): Property[] {
  return properties.map((property) => ({
    ...property,
    displayOptions: { ...property.displayOptions, show: { ...show, ...property.displayOptions?.show } },
  }));
}

/** Names something in a service. The editor offers the node's pick list of that name. */
export function locator(name: string, displayName: string, pickList = name): StructureProperty {
  return { name, displayName, type: 'resourceLocator', default: '', required: true, pickList };
}

/** For a trigger's properties, which no item precedes. */
export function withoutExpressions(properties: Property[]): Property[] {
  return properties.map((property) => ({ ...property, noDataExpression: true }));
}
