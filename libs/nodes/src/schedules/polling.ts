import { messageOf, type Property } from '@millrace/node-kit';
import type { Calendar, Recurrence } from './recurrence.ts';
import { recurrenceOf, type TimeRule, timeRules } from './time-rules.ts';

export interface PollParameters {
  pollTimes: { item?: TimeRule[] };
}

const EVERY_MINUTE = [{ mode: 'everyMinute' } as TimeRule];

export const pollTimes: Property = { ...timeRules('pollTimes', { item: EVERY_MINUTE }), displayName: 'Poll times' };

function rulesOf({ pollTimes: { item } }: PollParameters): Recurrence[] {
  return (item?.length ? item : EVERY_MINUTE).map(recurrenceOf);
}

export function nextPoll(parameters: PollParameters, after: number, calendar: Calendar): number {
  return Math.min(...rulesOf(parameters).map((rule) => rule(after, calendar)));
}

export function pollProblems(parameters: PollParameters): string[] {
  try {
    rulesOf(parameters);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}
