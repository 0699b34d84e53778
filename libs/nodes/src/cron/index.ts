import type { NodeDescription, NodeType } from '@millrace/node-kit';
import { scheduled } from '../schedules/scheduled.ts';
import { recurrenceOf, type TimeRule, timeRules } from '../schedules/time-rules.ts';

interface Parameters {
  triggerTimes: { item?: TimeRule[] };
}

const description: NodeDescription = {
  name: 'n8n-nodes-base.cron',
  displayName: 'Cron',
  description: 'The older form of Schedule Trigger. It gives one empty item.',
  version: [1],
  properties: [timeRules('triggerTimes', {})],
};

export const cronNode: NodeType<Parameters> = scheduled(description, ({ triggerTimes }) =>
  (triggerTimes.item ?? []).map(recurrenceOf),
);
