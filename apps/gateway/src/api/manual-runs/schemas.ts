import { z } from 'zod';
import { executionId, jobIdSchema } from '../executions/schemas.ts';

const items = z.array(z.unknown()).max(10_000);

export const runBody = z
  .strictObject({
    trigger: z.string().optional(),
    sample: z.string().optional(),
    items: items.optional(),
    keepListening: z.boolean().default(false),
    destination: z.string().optional(),
    /** Which run of the destination is the last, from 0. */
    pass: z.int().min(0).default(0),
    /** For each node, the job whose runs of it stand in. */
    reuse: z.record(z.string(), jobIdSchema).default({}),
    skip: z.array(z.string()).default([]),
  })
  .refine(({ sample, items }) => !sample || !items, 'Give a sample or items, not both')
  .prefault({});

export const sampleBody = z.union([z.strictObject({ items }), z.strictObject({ executionId })]);

export const expressionsBody = z.strictObject({
  node: z.string(),
  /** Or the id of a nested job, when the draft is of a sub-workflow. */
  executionId: jobIdSchema.optional(),
  /** A parameter's text, such as `={{ $json.id }}`, or the value of a `filter` parameter. */
  expressions: z.array(z.union([z.string().max(100_000), z.looseObject({})])).max(50),
  item: z.int().min(0).default(0),
  run: z.int().min(0).default(Number.MAX_SAFE_INTEGER),
});

export type RunBody = z.infer<typeof runBody>;
export type SampleBody = z.infer<typeof sampleBody>;
export type ExpressionsBody = z.infer<typeof expressionsBody>;
