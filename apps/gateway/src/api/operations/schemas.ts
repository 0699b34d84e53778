import { z } from 'zod';
import { retryOptions, selectionBody } from '../executions/schemas.ts';

export const operationBody = z.strictObject({
  action: z.enum(['retry', 'stop', 'delete']),
  filter: selectionBody,
  ratePerSecond: z.number().positive().max(10_000).default(100),
  ...retryOptions.omit({ force: true }).shape,
  dryRun: z.boolean().default(false),
});

export type OperationBody = z.infer<typeof operationBody>;
