// The rules of the Cron node, which are also those of polling.

import { choice, type Property } from '@millrace/node-kit';
import { cronExpression, numberWhen, ruleList, weekdays } from './properties.ts';
import { cron, evenly, everyHours, MS_IN, type Recurrence, wholeNumber } from './recurrence.ts';

const MODES = ['everyMinute', 'everyHour', 'everyDay', 'everyWeek', 'everyMonth', 'everyX', 'custom'] as const;

export interface TimeRule extends Record<'hour' | 'minute' | 'dayOfMonth' | 'value', number> {
  mode: (typeof MODES)[number];
  weekday: string;
  cronExpression: string;
  unit: 'minutes' | 'hours';
}

export function timeRules(name: string, byDefault: object): Property {
  return ruleList(
    name,
    'item',
    [
      { ...choice('mode', 'Mode', [...MODES]), default: 'everyDay' },
      numberWhen('hour', 'Hour', 14, { mode: ['everyDay', 'everyWeek', 'everyMonth'] }),
      numberWhen('minute', 'Minute', 0, { mode: ['everyHour', 'everyDay', 'everyWeek', 'everyMonth'] }),
      numberWhen('dayOfMonth', 'Day of the month', 1, { mode: ['everyMonth'] }),
      {
        name: 'weekday',
        displayName: 'Weekday',
        type: 'options',
        default: '1',
        options: weekdays.map(({ name, value }) => ({ name, value: String(value) })),
        displayOptions: { show: { mode: ['everyWeek'] } },
      },
      cronExpression('cronExpression', '* * * * * *', { mode: ['custom'] }),
      numberWhen('value', 'Every', 2, { mode: ['everyX'] }),
      { ...choice('unit', 'Unit', ['minutes', 'hours'], { mode: ['everyX'] }), default: 'hours' },
    ],
    byDefault,
  );
}

export function recurrenceOf(rule: TimeRule): Recurrence {
  const { mode } = rule;
  if (mode === 'custom') return cron(rule.cronExpression);
  if (mode === 'everyMinute') return evenly(MS_IN.minutes);
  if (mode === 'everyX') {
    const count = wholeNumber('value', rule.value, 1, 1000);
    return rule.unit === 'hours' ? everyHours(count, 0) : evenly(count * MS_IN.minutes);
  }
  const minute = wholeNumber('minute', rule.minute, 0, 59);
  if (mode === 'everyHour') return everyHours(1, minute);
  const day = mode === 'everyMonth' ? wholeNumber('dayOfMonth', rule.dayOfMonth, 1, 31) : '*';
  return cron(
    `${minute} ${wholeNumber('hour', rule.hour, 0, 23)} ${day} * ${mode === 'everyWeek' ? rule.weekday : '*'}`,
  );
}
