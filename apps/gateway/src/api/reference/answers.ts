import { FINAL_STATUSES, OPEN_STATUSES } from '@millrace/journal';
import { z } from 'zod';
import { ROLES, SCOPES } from '../access/scopes.ts';
import { findings } from './code-answers.ts';

// What the API answers, for its reference. A test holds real answers against these.

const id = z.string();
const date = z.iso.datetime();
const dated = { createdAt: date, updatedAt: date };
const status = z.enum([...OPEN_STATUSES, ...FINAL_STATUSES]);
const problems = z.array(z.object({ path: z.string(), message: z.string(), node: z.string().optional() }));
const dependents = z.array(z.object({ id, name: z.string(), active: z.boolean() })).optional();

export const anyObject = z.looseObject({});
export const error = z.object({ message: z.string(), code: z.string(), errors: problems });
export const tag = z.object({ id, name: z.string(), ...dated });
export const tags = z.array(tag);
export const variable = z.object({ id, key: z.string(), value: z.string(), type: z.literal('string') });
export const credential = z.object({ id, name: z.string(), type: z.string(), ...dated, usedBy: dependents });
export const testResult = z.object({ status: z.enum(['OK', 'Error']), message: z.string() });

export const user = z.object({ id, email: z.string(), name: z.string(), role: z.enum(ROLES), ...dated });
export const session = z.object({ user: user.nullable(), scopes: z.array(z.enum(SCOPES)) });

export const apiKey = z.object({
  id,
  label: z.string(),
  userId: id.nullable(),
  scopes: z.array(z.enum(SCOPES)),
  createdAt: date,
  expiresAt: z.string().nullable(),
  key: z.string().optional(),
});

export const auditEntry = z.object({
  id,
  at: date,
  action: z.string(),
  targetId: id.nullable(),
  userId: id.nullable(),
  email: z.string().nullable(),
  apiKeyId: id.nullable(),
  address: z.string(),
});

export const version = z.object({
  versionId: id,
  workflowId: id,
  authors: z.string(),
  name: z.string().nullable(),
  description: z.string().nullable(),
  ...dated,
  publishedAt: date.nullable(),
  nodes: z.array(anyObject).optional(),
  connections: anyObject.optional(),
});

export const workflow = z.looseObject({
  id,
  name: z.string(),
  description: z.string().nullable(),
  active: z.boolean(),
  isArchived: z.boolean(),
  versionId: id,
  versionCounter: z.int(),
  revision: z.int(),
  hasUnpublishedChanges: z.boolean(),
  activeVersionId: id.nullable(),
  activeVersion: version.extend({ settings: anyObject }).nullable(),
  triggerCount: z.int(),
  nodes: z.array(anyObject),
  connections: anyObject,
  settings: anyObject,
  staticData: anyObject.nullable(),
  tags,
  ...dated,
  calledBy: dependents,
});

export const published = z.union([
  workflow.extend({ findings }),
  z.object({ publishable: z.boolean(), callees: z.array(anyObject), errors: problems, findings }),
]);

const data = z.object({
  resultData: z.object({
    runData: z.record(z.string(), z.array(anyObject)),
    lastNodeExecuted: z.string().optional(),
    error: anyObject.optional(),
  }),
});

const job = z.object({
  id,
  workflowId: id,
  workflowName: z.string(),
  workflowVersionId: id,
  status,
  startedAt: date,
  stoppedAt: date.nullable(),
  caller: z.object({ node: z.string(), run: z.int() }).optional(),
  detached: z.literal(true).optional(),
  data: data.optional(),
  jobs: z.array(anyObject).describe('The jobs that it called, in the same form.'),
});

export const execution = z.object({
  id,
  workflowId: id,
  status,
  mode: z.string(),
  finished: z.boolean(),
  startedAt: date,
  stoppedAt: date.nullable(),
  waitTill: date.nullable(),
  retryOf: id.nullable(),
  retrySuccessId: id.nullable(),
  failedNode: z.string().nullable(),
  cause: z.string().nullable(),
  parentId: id.nullable(),
  createdAt: date.optional(),
  workflowVersionId: id.optional(),
  jsonSizeBytes: z.int().optional(),
  jobs: z.array(job).optional(),
  data: data.optional(),
  customData: z.record(z.string(), z.string()).optional(),
  workflowData: anyObject.optional(),
});

export const executions = page(execution, { searchedTo: date.optional() });

export const failures = z.object({
  data: z.array(
    execution
      .pick({ workflowId: true, failedNode: true, cause: true })
      .extend({ count: z.int(), firstId: id, lastId: id }),
  ),
});

export const operation = z.looseObject({
  id,
  action: z.string(),
  status: z.enum(['running', 'finished', 'canceled']),
  total: z.int(),
  done: z.int(),
  skipped: z.int(),
  lastSkipped: z.string().optional(),
  ...dated,
});

export const operationOrTotal = z.union([operation, count('total')]);

export function page(entry: z.ZodType, more: z.ZodRawShape = {}): z.ZodType {
  return z.object({ data: z.array(entry), nextCursor: z.string().nullable(), ...more });
}

export function count(name: string): z.ZodType {
  return z.object({ [name]: z.int() });
}
