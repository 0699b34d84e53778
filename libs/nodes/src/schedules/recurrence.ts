import { messageOf, NodeError } from '@millrace/node-kit';
import { Cron } from 'croner';
import { DateTime } from 'luxon';

export interface Calendar {
  timezone: string;
  /** When the schedule began. */
  since: number;
}

/** Gives the first firing after a time, or `Infinity`. */
export type Recurrence = (after: number, calendar: Calendar) => number;

export const MS_IN = { seconds: 1000, minutes: 60_000, hours: 3_600_000 };

/** Five fields, or six with seconds first. A time that a clock change skips or repeats fires once that day. */
export function cron(expression: string): Recurrence {
  const parse = (timezone: string): Cron =>
    new Cron(expression.trim(), { timezone, sloppyRanges: true, mode: '5-or-6-parts' });
  try {
    if (expression.includes(':') || !parse('UTC').nextRun()) throw new Error('it never recurs');
  } catch (error) {
    throw new NodeError(`"${expression}" is not a cron expression: ${messageOf(error).replace(/^\w+: /, '')}`);
  }
  return (after, { timezone }) => parse(timezone).nextRun(new Date(after))?.getTime() ?? Infinity;
}

/** Even gaps, whatever the clocks do. `offsetMs` is how far past the zone's full hour they are counted from. */
export function evenly(gapMs: number, offsetMs = 0): Recurrence {
  return (after, { timezone, since }) => {
    const origin = offsetMs - ((DateTime.fromMillis(since, { zone: timezone }).offset * MS_IN.minutes) % MS_IN.hours);
    return origin + (Math.floor((after - origin) / gapMs) + 1) * gapMs;
  };
}

/** Counts that divide a day keep to the same hours of the local clock. */
export function everyHours(count: number, minute: number): Recurrence {
  const keepsToClock = count > 1 && 24 % count === 0;
  return keepsToClock
    ? cron(`${minute} ${count === 24 ? 0 : `*/${count}`} * * *`)
    : evenly(count * MS_IN.hours, minute * MS_IN.minutes);
}

const dayNumber = (time: DateTime): number => Date.UTC(time.year, time.month - 1, time.day) / (24 * MS_IN.hours);

/** Day 0 was a Thursday, and weeks begin on Sunday. */
const NUMBER_OF = {
  days: dayNumber,
  weeks: (time: DateTime): number => Math.floor((dayNumber(time) + 4) / 7),
  months: (time: DateTime): number => time.year * 12 + time.month,
};

/** The firings of `base` in every so many days, weeks or months, counted from its first. */
export function everyNth(count: number, unit: keyof typeof NUMBER_OF, base: Recurrence): Recurrence {
  return (after, calendar) => {
    const numberOf = (at: number): number => NUMBER_OF[unit](DateTime.fromMillis(at, { zone: calendar.timezone }));
    const first = numberOf(base(calendar.since, calendar));
    let at = base(after, calendar);
    while (at < Infinity && (numberOf(at) - first) % count !== 0) at = base(at, calendar);
    return at;
  };
}

export function wholeNumber(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new NodeError(`The parameter "${name}" must be a whole number from ${least} to ${most}, not ${value}`);
}
