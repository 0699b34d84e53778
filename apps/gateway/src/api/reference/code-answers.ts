import { z } from 'zod';

// What the routes for guardrails, replay and `millrace push` answer.

export const findings = z.array(
  z.object({
    rule: z.string(),
    severity: z.enum(['error', 'warning']),
    node: z.string().nullable(),
    message: z.string(),
    mend: z.string(),
    parameter: z.string().optional(),
  }),
);

const change = z.object({
  kind: z.enum(['path', 'result', 'call']),
  workflow: z.string(),
  node: z.string().nullable(),
  message: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});

export const replayPage = z.object({
  data: z.array(
    z.object({
      executionId: z.string(),
      startedAt: z.iso.datetime(),
      outcome: z.enum(['same', 'changed', 'skipped']),
      reason: z.string().optional(),
      changes: z.array(change),
    }),
  ),
  total: z.int(),
  nextCursor: z.string().nullable(),
});

export const sourceCheck = z.object({
  errors: z.array(z.object({ path: z.string(), message: z.string(), node: z.string().optional() })),
  routes: z.array(z.object({ route: z.string(), servedBy: z.string().nullable() })),
});
