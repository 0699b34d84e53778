import { choice, type NodeDescription, type NodeType, number } from '@millrace/node-kit';
import { MS_IN, type Recurrence, wholeNumber } from '../schedules/recurrence.ts';
import { scheduled } from '../schedules/scheduled.ts';

interface Parameters {
  interval: number;
  unit: keyof typeof MS_IN;
}

const description: NodeDescription = {
  name: 'n8n-nodes-base.interval',
  displayName: 'Interval',
  description: 'Starts the workflow at even gaps, counted from publishing. It gives one empty item.',
  version: [1],
  properties: [number('interval', 'Every', 1), choice('unit', 'Unit', Object.keys(MS_IN))].map((property) => ({
    ...property,
    noDataExpression: true,
  })),
};

function recurrenceOf({ interval, unit }: Parameters): Recurrence {
  const gapMs = wholeNumber('interval', interval, 1, 1_000_000) * MS_IN[unit];
  return (after, { since }) => since + (Math.floor((after - since) / gapMs) + 1) * gapMs;
}

export const interval: NodeType<Parameters> = scheduled(description, (parameters) => [recurrenceOf(parameters)]);
