import { FINAL_STATUSES, OPEN_STATUSES } from '@millrace/journal';
import { z } from 'zod';
import { anyObject } from './answers.ts';

// What the routes for trying drafts out, and for looking into executions, answer.

const text = z.string();
const date = z.iso.datetime();
const list = (entry: z.ZodType): z.ZodObject => z.object({ data: z.array(entry) });
const named = z.array(z.looseObject({ id: text, name: text }));
const item = z.object({ json: anyObject, binary: anyObject.optional() });

export const nodeTypes = list(
  z.looseObject({ name: text, displayName: text, description: text, trigger: z.boolean(), version: z.number() }),
);

export const facts = list(
  z.object({
    known: z.boolean(),
    trigger: text.optional(),
    inputs: z.int(),
    outputs: z.array(text),
    effect: z.boolean(),
    credentials: z.array(text),
    calls: text.optional(),
    problems: z.array(text),
    urls: z.array(z.object({ method: text, production: text, test: text })),
  }),
);

export const dependencies = z.object({ calls: named, calledBy: named, credentials: named });

export const listener = z.object({
  listening: z.boolean(),
  until: date.optional(),
  urls: z.array(z.object({ method: text, url: text })),
  executionIds: z.array(text),
});

export const manualRun = z.union([z.object({ executionId: text }), z.object({ listener })]);
export const previews = list(z.object({ value: z.unknown().optional(), error: text.optional() }));
export const sample = z.object({ node: text, name: text, createdAt: date, items: z.array(item) });
export const samples = list(sample);

const run = z.object({
  id: text,
  jobId: text,
  node: text,
  index: z.int(),
  status: z.enum(['success', 'error']),
  startedAt: z.number(),
  durationMs: z.number(),
  outputs: z.array(z.int()),
  sources: z.array(z.object({ node: text, runId: text, output: z.int() }).nullable()),
  error: z.looseObject({ message: text }).optional(),
  warnings: z.array(text).optional(),
  logs: z.array(text).optional(),
  reused: z.literal(true).optional(),
  pinned: z.literal(true).optional(),
});

export const runPage = list(run).extend({
  status: z.enum([...OPEN_STATUSES, ...FINAL_STATUSES]),
  finished: z.boolean(),
  running: z.object({ jobId: text, node: text }).optional(),
  next: z.int(),
  more: z.boolean(),
});

export const itemPage = list(z.object({ index: z.int(), item })).extend({ total: z.int() });
export const lineage = list(z.object({ runId: text, node: text, output: z.int(), item: z.int() }));

export const outputCounts = z.object({
  executions: z.int(),
  nodes: z.record(
    text,
    z.object({ runs: z.int(), failures: z.int(), in: z.int(), outputs: z.array(z.int()), unmatched: z.int() }),
  ),
});

const load = { running: z.int(), backlog: z.int(), backlogAgeMs: z.number() };
const percentile = z.number().nullable();
const figures = z.object({
  accepted: z.int(),
  succeeded: z.int(),
  failed: z.int(),
  p50: percentile,
  p95: percentile,
  p99: percentile,
  ...load,
});

export const overview = z.object({
  now: z.int(),
  stepMs: z.int(),
  points: z.array(
    z.object({
      at: z.int(),
      total: figures,
      workflows: z.record(text, figures),
      workers: z.record(
        text,
        figures
          .pick({ failed: true, p50: true, p95: true, p99: true })
          .extend({ steps: z.int(), busy: z.int(), slots: z.int() }),
      ),
    }),
  ),
  workflows: z.array(z.object({ id: text, name: text, active: z.boolean(), paused: z.boolean(), ...load })),
});
