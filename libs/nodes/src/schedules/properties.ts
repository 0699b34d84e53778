import type { DisplayOptions, OptionsProperty, Property } from '@millrace/node-kit';

export const weekdays: OptionsProperty['options'] = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
].map((name, value) => ({ name, value }));

export function number(name: string, displayName: string, byDefault: number, show?: DisplayOptions['show']): Property {
  return { name, displayName, type: 'number', default: byDefault, displayOptions: { show } };
}

export function choice(
  name: string,
  displayName: string,
  byDefault: string,
  values: string[],
  show?: DisplayOptions['show'],
): Property {
  const options = values.map((value) => ({ name: value, value }));
  return { name, displayName, type: 'options', default: byDefault, options, displayOptions: { show } };
}

export function cronExpression(name: string, byDefault: string, show: DisplayOptions['show']): Property {
  const description = 'Minute, hour, day, month and weekday, with an optional second before them.';
  return {
    name,
    displayName: 'Cron expression',
    description,
    type: 'string',
    default: byDefault,
    required: true,
    displayOptions: { show },
  };
}

/** An orchestrator reads the rules, and it runs no user code. */
export function ruleList(name: string, group: string, values: Property[], byDefault: object): Property {
  return {
    name,
    displayName: 'Rules',
    type: 'fixedCollection',
    default: byDefault,
    noDataExpression: true,
    typeOptions: { multipleValues: true },
    options: [{ name: group, displayName: 'Rule', values }],
  };
}
