import { DateTime, type DateTimeUnit, Duration, type DurationLike, type DurationUnit } from 'luxon';
import { type Extensions, reject } from './kinds.ts';

type AnyDate = DateTime | Date;

const DAY_MS = 86_400_000;
const EXCEL_DAYS_BEFORE_1970 = 25_569;
const TO_MILLISECONDS = new Map<unknown, (number: number) => number>([
  ['ms', (number) => number],
  ['s', (number) => number * 1000],
  ['us', (number) => number / 1000],
  ['excel', (number) => Math.round((number - EXCEL_DAYS_BEFORE_1970) * DAY_MS)],
]);

const NAMES_ITS_ZONE = /\b(?:UTC?|GMT|[ECMP][SD]T)\b|\dZ\b|:\d\d(?:\.\d+)?\s*[+-]\d\d/i;
const PARTS = new Set(
  'year quarter month weekNumber weekYear day ordinal weekday hour minute second millisecond'.split(' '),
);
const PART_ALIASES = new Map([
  ['week', 'weekNumber'],
  ['yearDayNumber', 'ordinal'],
]);

export function isDate(value: unknown): value is AnyDate {
  return value instanceof DateTime || value instanceof Date;
}

export const DATE_EXTENSIONS: Extensions = {
  beginningOf: (date: AnyDate, unit: DateTimeUnit = 'week') => like(date, toLuxon(date).startOf(unit)),
  diffTo,
  diffToNow: (date: AnyDate, units?: DurationUnit | DurationUnit[]) => diffTo(date, DateTime.now(), units),
  endOfMonth: (date: AnyDate) => like(date, toLuxon(date).endOf('month')),
  extract(date: AnyDate, unit: string = 'week') {
    const singular = unit.replace(/s$/, '');
    const part = PART_ALIASES.get(singular) ?? singular;
    return PARTS.has(part) ? toLuxon(date).get(part as keyof DateTime) : reject('extract', `has no part "${unit}"`);
  },
  format: (date: AnyDate, tokens: string = 'yyyy-MM-dd') => toLuxon(date).toFormat(tokens),
  isBetween(date: AnyDate, one: unknown, other: unknown) {
    const ends = [one, other].map((end) => dateFor('isBetween', end).toMillis());
    return date.valueOf() > Math.min(...ends) && date.valueOf() < Math.max(...ends);
  },
  isDst: (date: AnyDate) => toLuxon(date).isInDST,
  isInLast(date: AnyDate, amount: unknown = 0, unit: string = 'minutes') {
    const now = DateTime.now();
    return date.valueOf() >= now.minus(spanOf(amount, unit)).toMillis() && date.valueOf() <= now.toMillis();
  },
  isWeekend: (date: AnyDate) => toLuxon(date).weekday >= 6,
  minus: (date: AnyDate, amount: unknown, unit?: string) => like(date, toLuxon(date).minus(spanOf(amount, unit))),
  plus: (date: AnyDate, amount: unknown, unit?: string) => like(date, toLuxon(date).plus(spanOf(amount, unit))),
  toDateTime: toLuxon,
  toInt: (date: AnyDate) => date.valueOf(),
};

export const TEXT_TO_DATE: Extensions = {
  toDate(text: string) {
    const date = new Date(text);
    return Number.isNaN(date.valueOf()) ? reject('toDate', 'needs text that is a date') : date;
  },
  toDateTime(text: string, format?: string) {
    if (!format) return dateFor('toDateTime', text);
    if (TO_MILLISECONDS.has(format)) return fromNumber(Number(text), format);
    return DateTime.fromFormat(text, format);
  },
};

export const NUMBER_TO_DATE: Extensions = { toDateTime: fromNumber };

/** Text with an offset keeps it, and text without one is in the workflow's zone. */
export function readDate(text: string): DateTime {
  for (const form of ['fromISO', 'fromSQL', 'fromHTTP', 'fromRFC2822'] as const) {
    const date = DateTime[form](text, { setZone: true });
    if (date.isValid) return date;
  }
  const written = new Date(text);
  if (NAMES_ITS_ZONE.test(text)) return DateTime.fromJSDate(written);
  return DateTime.fromJSDate(written, { zone: 'system' }).setZone('default', { keepLocalTime: true });
}

function fromNumber(number: number, unit: string = 'ms'): DateTime {
  const convert = TO_MILLISECONDS.get(unit) ?? reject('toDateTime', `knows ms, s, us and excel, but not "${unit}"`);
  const date = DateTime.fromMillis(convert(number));
  return date.isValid ? date : reject('toDateTime', `cannot make a date of ${number}`);
}

function dateFor(name: string, value: unknown): DateTime {
  const date = typeof value === 'string' ? readDate(value) : isDate(value) ? toLuxon(value) : undefined;
  return date?.isValid ? date : reject(name, 'needs a date, or text that is one');
}

function toLuxon(date: AnyDate): DateTime {
  return date instanceof Date ? DateTime.fromJSDate(date) : date;
}

/** A JavaScript Date stays one. */
function like(original: AnyDate, result: DateTime): AnyDate {
  return original instanceof Date ? result.toJSDate() : result;
}

function spanOf(amount: unknown = 0, unit?: string): DurationLike {
  if (unit === undefined || typeof amount === 'object') return amount as DurationLike;
  return Duration.fromObject({ [unit]: Number(amount) });
}

function diffTo(date: AnyDate, other: unknown, units: DurationUnit | DurationUnit[] = 'days'): unknown {
  const list = [units].flat();
  const difference = toLuxon(date).diff(dateFor('diffTo', other), list);
  return list.length === 1 ? difference.get(list[0]!) : difference.toObject();
}
