import { NodeError } from '@millrace/node-kit';
import { DateTime, Duration } from 'luxon';
import { readDate } from '../date-time/reading.ts';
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
  // ISO comes first, so that 20300131 is a day and not a count of seconds.
  const iso = DateTime.fromISO(text.trim(), { zone });
  return Math.min((iso.isValid ? iso : readDate(text, zone, parameter)).toMillis(), LATEST);
}
