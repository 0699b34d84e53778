import { definitionSchema, settingsSchema } from '@millrace/workflow';
import { z } from 'zod';
import { commaList, flag, pageQuery } from '../paging.ts';

/** What a GET or an export holds besides what can be saved. A body may have these, and they are not stored. */
export const READ_ONLY_KEYS = new Set([
  'id',
  'active',
  'activeVersion',
  'activeVersionId',
  'isArchived',
  'versionId',
  'versionCounter',
  'triggerCount',
  'tags',
  'shared',
  'createdAt',
  'updatedAt',
  'calledBy',
  'findings',
  'revision',
  'hasUnpublishedChanges',
]);

function parseIfText(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

/** No id is the beginning of another, which the store's keys rely on. */
export const workflowId = z.string().regex(/^[A-Za-z0-9]{16}$/, 'Expected 16 letters and digits');

export const workflowBody = definitionSchema
  .safeExtend({
    name: z.string().min(1).max(128),
    description: z.string().nullish(),
    /** By scope: `global` or `node:<name>`. */
    staticData: z.preprocess(parseIfText, z.record(z.string(), z.record(z.string(), z.json())).nullish()),
  })
  .loose();

export const listQuery = pageQuery.extend({
  active: z.stringbool().optional(),
  name: z.string().optional(),
  tags: commaList.optional(),
  projectId: z.string().optional(),
  excludePinnedData: flag,
  offset: z.coerce.number().int().min(0).default(0),
});

export const getQuery = z.object({ excludePinnedData: flag });
export const saveQuery = z.object({ publishIfActive: z.stringbool().default(true), draftOnly: flag });
export const removeQuery = z.object({ force: flag });
export const publishQuery = z.object({ dryRun: flag });
export const publishBody = z
  .object({ versionId: z.string().nullish(), name: z.string().max(128).nullish(), description: z.string().nullish() })
  .default({});

export const flowControlBody = settingsSchema
  .pick({
    concurrencyLimit: true,
    concurrencyKey: true,
    concurrencyPerKey: true,
    rateLimit: true,
    ratePeriodSeconds: true,
    backlogLimit: true,
    paused: true,
  })
  .strict();

export type FlowControl = z.infer<typeof flowControlBody>;
export type WorkflowBody = z.infer<typeof workflowBody>;
export type ListQuery = z.infer<typeof listQuery>;
export type GetQuery = z.infer<typeof getQuery>;
export type SaveQuery = z.infer<typeof saveQuery>;
export type RemoveQuery = z.infer<typeof removeQuery>;
export type PublishQuery = z.infer<typeof publishQuery>;
export type PublishBody = z.infer<typeof publishBody>;
