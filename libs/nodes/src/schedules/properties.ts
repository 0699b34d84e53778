import { number, type OptionsProperty, type Property, rows, type Show } from '@millrace/node-kit';

export const weekdays: OptionsProperty['options'] = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
].map((name, value) => ({ name, value }));

export function numberWhen(name: string, displayName: string, byDefault: number, show?: Show): Property {
  return { ...number(name, displayName, byDefault), displayOptions: { show } };
}

export function cronExpression(name: string, byDefault: string, show: Show): Property {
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
  return { ...rows(name, 'Rules', group, values), default: byDefault, noDataExpression: true };
}
