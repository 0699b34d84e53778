import type { Config } from '@millrace/config';
import type { WorkflowSettings } from '@millrace/workflow';

/** A lane's limits. They follow the workflow's current settings, so a change applies to its backlog too. */
export interface Policy {
  capacity: number;
  perKey: number;
  /** Between two starts: 0 without a rate, and `Infinity` while paused. */
  gapMs: number;
}

export function policyOf(
  { concurrencyLimit, concurrencyPerKey, rateLimit, ratePeriodSeconds, paused }: WorkflowSettings,
  config: Config,
): Policy {
  return {
    capacity: concurrencyLimit ?? config.workflowConcurrency,
    perKey: concurrencyPerKey ?? 1,
    gapMs: paused ? Infinity : rateLimit ? ((ratePeriodSeconds ?? 1) * 1000) / rateLimit : 0,
  };
}
