import { NodeError } from '@millrace/node-kit';
import { DateTime, Duration } from 'luxon';
import type { Unit } from './description.ts';

/** The year 3000, which the API shows for a wait without an end. */
const LATEST = Date.UTC(3000, 0);

export function timeAfter(amount: number, unit: Unit, parameter: string): number {
  if (!(amount >= 0 && Number.isFinite(amount))) {
    throw new NodeError(`The time to wait is ${amount} ${unit}, but must be 0 or more`, { parameter });
  }
  return Math.min(Date.now() + Duration.fromObject({ [unit]: amount }).toMillis(), LATEST);
}

export function timeAt(text: string, zone: string, parameter: string): number {
  const readers = [DateTime.fromISO, DateTime.fromSQL, DateTime.fromRFC2822];
  const time = readers.map((read) => read(text.trim(), { zone })).find(({ isValid }) => isValid);
  if (!time) {
    throw new NodeError(`"${text.slice(0, 100)}" is not a date and time such as 2030-01-31T09:00:00`, { parameter });
  }
  return Math.min(time.toMillis(), LATEST);
}
