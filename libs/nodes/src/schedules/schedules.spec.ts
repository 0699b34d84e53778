import { expect, test } from '@jest/globals';
import { type Look, type NodeType, PreparedNode } from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { cronNode } from '../cron/index.ts';
import { interval } from '../interval/index.ts';
import { scheduleTrigger } from '../schedule-trigger/index.ts';

const timezone = 'Europe/Berlin';
const time = (text: string) => DateTime.fromISO(text, { zone: timezone }).toMillis();
const shown = (at: number) => DateTime.fromMillis(at, { zone: timezone }).toFormat('MM-dd HH:mm:ssZ');
const rules = (...list: object[]) => ({ rule: { interval: list } });

function prepare(type: NodeType<never>, parameters: object) {
  return new PreparedNode(
    { name: 'Trigger', type: '', typeVersion: 1, position: [0, 0], parameters: { ...parameters } },
    type as NodeType,
  );
}

function look(node: PreparedNode, since: number, now: number, state?: Look['state']) {
  const { trigger } = node.type!;
  if (trigger?.on !== 'watch') throw new Error('Not a watched trigger');
  return trigger.look({ parameters: node.parameters, timezone, since, now, state }) as Look;
}

function firings(type: NodeType<never>, parameters: object, from: string, count: number) {
  const node = prepare(type, parameters);
  const times: string[] = [];
  for (let last = look(node, time(from), time(from)); times.length < count;) {
    last = look(node, time(from), last.againAt, last.state);
    times.push(...last.firings.map(({ at }) => shown(at)));
  }
  return times;
}

test.each([
  ['the default is midnight', {}, '2027-01-05T10:00', ['01-06 00:00:00+1', '01-07 00:00:00+1']],
  [
    'a time that the clock skips fires once',
    { triggerAtHour: 2, triggerAtMinute: 30 },
    '2027-03-27T12:00',
    ['03-28 03:00:00+2', '03-29 02:30:00+2'],
  ],
  [
    'a time that the clock repeats fires once',
    { triggerAtHour: 2, triggerAtMinute: 30 },
    '2027-10-30T12:00',
    ['10-31 02:30:00+2', '11-01 02:30:00+1'],
  ],
  [
    'every hour means the repeated one too',
    { field: 'hours' },
    '2027-10-31T01:30',
    ['10-31 02:00:00+2', '10-31 02:00:00+1', '10-31 03:00:00+1'],
  ],
  [
    'every six hours keeps to the local clock',
    { field: 'hours', hoursInterval: 6 },
    '2027-03-27T23:00',
    ['03-28 00:00:00+1', '03-28 06:00:00+2'],
  ],
  [
    'gaps stay even across the hour',
    { field: 'minutes', minutesInterval: 45 },
    '2027-01-05T00:59',
    ['01-05 01:00:00+1', '01-05 01:45:00+1', '01-05 02:30:00+1'],
  ],
  ['days count on across a month', { daysInterval: 3 }, '2027-01-29T10:00', ['01-30 00:00:00+1', '02-02 00:00:00+1']],
  [
    'every other week has all its days',
    { field: 'weeks', weeksInterval: 2, triggerAtDay: [1, 5] },
    '2027-01-03T10:00',
    ['01-04 00:00:00+1', '01-08 00:00:00+1', '01-18 00:00:00+1'],
  ],
  [
    'a month without the day is skipped',
    { field: 'months', triggerAtDayOfMonth: 31 },
    '2027-01-05T10:00',
    ['01-31 00:00:00+1', '03-31 00:00:00+2'],
  ],
  [
    'a cron expression may have seconds',
    { field: 'cronExpression', expression: '=5/30 0 9 * * MON-FRI' },
    '2027-01-09T10:00',
    ['01-11 09:00:05+1', '01-11 09:00:35+1'],
  ],
  [
    'a frequent cron expression goes on through the repeated hour',
    { field: 'cronExpression', expression: '*/30 * * * *' },
    '2027-10-31T02:15+02:00',
    ['10-31 02:30:00+2', '10-31 02:00:00+1', '10-31 02:30:00+1', '10-31 03:00:00+1'],
  ],
])('%s', (_rule, rule, from, expected) => {
  expect(firings(scheduleTrigger, rules(rule), from, expected.length)).toEqual(expected);
});

test('rules that coincide fire once', () => {
  expect(firings(scheduleTrigger, rules({}, { field: 'hours', hoursInterval: 12 }), '2027-01-05T13:00', 2)).toEqual([
    '01-06 00:00:00+1',
    '01-06 12:00:00+1',
  ]);
});

test('after an outage the last minute fires in full, and all before it once', () => {
  const node = prepare(scheduleTrigger, rules({ field: 'seconds' }));
  const { firings: late, state } = look(node, time('2027-01-05T10:00'), time('2027-01-08T10:00:10'));
  expect(late.map(({ at }) => shown(at))).toEqual(['01-05 10:00:30+1', '01-08 09:59:30+1', '01-08 10:00:00+1']);
  expect(look(node, 0, time('2027-01-08T10:00:11'), state).firings).toEqual([]);
});

test('the item describes the time of the firing', () => {
  const {
    firings: [first],
  } = look(
    prepare(scheduleTrigger, rules({ triggerAtHour: 20 })),
    time('2027-01-22T10:00'),
    time('2027-01-22T20:00:01'),
  );
  expect(first!.items[0]!.json).toMatchObject({
    timestamp: '2027-01-22T20:00:00.000+01:00',
    'Readable date': 'January 22nd 2027, 8:00:00 pm',
    'Day of week': 'Friday',
    Timezone: 'Europe/Berlin (UTC+01:00)',
  });
});

test('the older nodes keep their own defaults', () => {
  expect(firings(cronNode, { triggerTimes: { item: [{ mode: 'everyWeek' }] } }, '2027-01-05T10:00', 1)).toEqual([
    '01-11 14:00:00+1',
  ]);
  expect(firings(interval, { interval: 7 }, '2027-01-05T10:00:01', 2)).toEqual([
    '01-05 10:00:08+1',
    '01-05 10:00:15+1',
  ]);
});

test.each([
  [{ field: 'cronExpression', expression: '61 * * * *' }, 'not a cron expression'],
  [{ field: 'cronExpression', expression: '0 0 30 2 *' }, 'never recurs'],
  [{ field: 'minutes', minutesInterval: 0 }, 'minutesInterval'],
  [{ triggerAtHour: '={{ $vars.hour }}' }, 'cannot be an expression'],
])('%j is refused', (rule, cause) => {
  expect(prepare(scheduleTrigger, rules(rule)).problems.join()).toContain(cause);
});
