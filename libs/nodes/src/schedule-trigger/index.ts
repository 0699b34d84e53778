import { choice, type JsonObject, type NodeDescription, type NodeType } from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { cronExpression, numberWhen, ruleList, weekdays } from '../schedules/properties.ts';
import {
  type Calendar,
  cron,
  evenly,
  everyHours,
  everyNth,
  MS_IN,
  type Recurrence,
  wholeNumber,
} from '../schedules/recurrence.ts';
import { scheduled } from '../schedules/scheduled.ts';

const DEFAULT_COUNTS = { seconds: 30, minutes: 5, hours: 1, days: 1, weeks: 1, months: 1 };
const MOST_COUNT = { seconds: 86_400, minutes: 10_080, hours: 8760, days: 366, weeks: 53, months: 120 };
const ORDINAL_SUFFIXES: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };

type Unit = keyof typeof DEFAULT_COUNTS;

type Rule = Record<`${Unit}Interval` | 'triggerAtDayOfMonth' | 'triggerAtHour' | 'triggerAtMinute', number> & {
  field: Unit | 'cronExpression';
  triggerAtDay: number[];
  expression: string;
};

interface Parameters {
  rule: { interval?: Rule[] };
}

const description: NodeDescription = {
  name: 'n8n-nodes-base.scheduleTrigger',
  displayName: 'Schedule Trigger',
  description: "Starts the workflow at set times, in the workflow's time zone.",
  version: [1, 1.1, 1.2, 1.3],
  properties: [
    ruleList(
      'rule',
      'interval',
      [
        { ...choice('field', 'Every so many', [...Object.keys(DEFAULT_COUNTS), 'cronExpression']), default: 'days' },
        ...Object.entries(DEFAULT_COUNTS).map(([unit, count]) =>
          numberWhen(`${unit}Interval`, `Number of ${unit}`, count, { field: [unit] }),
        ),
        numberWhen('triggerAtDayOfMonth', 'Day of the month', 1, { field: ['months'] }),
        {
          name: 'triggerAtDay',
          displayName: 'Weekdays',
          type: 'multiOptions',
          default: [0],
          options: weekdays,
          displayOptions: { show: { field: ['weeks'] } },
        },
        numberWhen('triggerAtHour', 'Hour', 0, { field: ['days', 'weeks', 'months'] }),
        numberWhen('triggerAtMinute', 'Minute', 0, { field: ['hours', 'days', 'weeks', 'months'] }),
        cronExpression('expression', '', { field: ['cronExpression'] }),
      ],
      { interval: [{}] },
    ),
  ],
};

function recurrenceOf(rule: Rule): Recurrence {
  const { field } = rule;
  if (field === 'cronExpression') return cron(rule.expression);
  const count = wholeNumber(`${field}Interval`, rule[`${field}Interval`], 1, MOST_COUNT[field]);
  if (field === 'seconds' || field === 'minutes') return evenly(count * MS_IN[field]);
  const minute = wholeNumber('triggerAtMinute', rule.triggerAtMinute, 0, 59);
  if (field === 'hours') return everyHours(count, minute);
  const hour = wholeNumber('triggerAtHour', rule.triggerAtHour, 0, 23);
  const day = field === 'months' ? wholeNumber('triggerAtDayOfMonth', rule.triggerAtDayOfMonth, 1, 31) : '*';
  const weekday = (field === 'weeks' && rule.triggerAtDay.join(',')) || '*';
  return everyNth(count, field, cron(`${minute} ${hour} ${day} * ${weekday}`));
}

function jsonAt(at: number, { timezone }: Calendar): JsonObject {
  const time = DateTime.fromMillis(at, { zone: timezone, locale: 'en-US' });
  const suffix = ORDINAL_SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(time.day)]!;
  const clock = time.toFormat('h:mm:ss a').toLowerCase();
  return {
    timestamp: time.toFormat("yyyy-MM-dd'T'HH:mm:ss.SSSZZ"),
    'Readable date': `${time.monthLong} ${time.day}${suffix} ${time.year}, ${clock}`,
    'Readable time': clock,
    'Day of week': time.weekdayLong,
    Year: time.toFormat('yyyy'),
    Month: time.monthLong,
    'Day of month': time.toFormat('dd'),
    Hour: time.toFormat('HH'),
    Minute: time.toFormat('mm'),
    Second: time.toFormat('ss'),
    Timezone: `${timezone} (UTC${time.toFormat('ZZ')})`,
  };
}

export const scheduleTrigger: NodeType<Parameters> = scheduled(
  description,
  ({ rule }) => (rule.interval ?? []).map(recurrenceOf),
  jsonAt,
);
