import { executionIdAt, FAILED_STATUSES, FINAL_STATUSES, labelOf, OPEN_STATUSES, type Status } from '@millrace/journal';
import type { ExecutionFilter } from '@millrace/storage';
import { z } from 'zod';
import { commaList, flag, pageQuery } from '../paging.ts';
import { isOtherProject } from '../project.ts';

/** `queued` is n8n's other name for `new`, and nothing here is ever `unknown`. */
const statuses = commaList
  .pipe(z.array(z.enum([...OPEN_STATUSES, ...FINAL_STATUSES, 'queued', 'unknown'])))
  .transform((names) =>
    names.flatMap((name): Status[] => (name === 'unknown' ? [] : [name === 'queued' ? 'new' : name])),
  );

const time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], 'Expected a time such as 2027-01-31T12:00:00Z')
  .transform(Date.parse);

export const executionId = z.string().regex(/^\d+$/, 'Expected an execution id, which is a decimal number');

export const jobIdSchema = z.string().regex(/^\d+(\.\d+)*$/, 'Expected the id of a job');

const yesOrNo = z.union([z.boolean(), z.stringbool()]);
const entry = z.string().regex(/=/, 'Expected key=value');

export const filterQuery = z.object({
  workflowId: z.string().optional(),
  status: statuses.optional(),
  mode: z.string().optional(),
  failedNode: z.string().optional(),
  cause: z.string().optional(),
  customData: z.union([entry, z.array(entry)]).optional(),
  manual: yesOrNo.optional(),
  /** Whether a retry of it has succeeded. */
  resolved: yesOrNo.optional(),
  parentId: executionId.optional(),
  startedAfter: time.optional(),
  startedBefore: time.optional(),
  projectId: z.string().optional(),
});

export const retryOptions = z.object({
  loadWorkflow: z.boolean().default(false),
  usePublished: z.boolean().default(false),
  force: z.boolean().default(false),
});

export const getQuery = z.object({ includeData: flag });
const soughtQuery = z.object({ search: z.string().max(1000).optional(), field: entry.max(1000).optional() });
const onlyInLists = z.never('Only the list of executions takes this').optional();
export const listQuery = filterQuery.extend({ ...pageQuery.shape, ...getQuery.shape, ...soughtQuery.shape });
export const summingQuery = filterQuery.extend({ search: onlyInLists, field: onlyInLists });
export const retryBody = retryOptions.prefault({});
/** A call that changes many executions must say which: it needs a status, and a misspelt filter is refused. */
export const selectionBody = filterQuery.required({ status: true }).strict();

export type GetQuery = z.infer<typeof getQuery>;
export type ListQuery = z.infer<typeof listQuery>;
export type RetryOptions = z.infer<typeof retryOptions>;
export type Selection = z.infer<typeof filterQuery>;
export type Sought = z.infer<typeof soughtQuery>;

export function splitEntry(text: string): [key: string, value: string] {
  const mark = text.indexOf('=');
  return [text.slice(0, mark), text.slice(mark + 1)];
}

export function filterOf(selection: Selection): ExecutionFilter {
  const { workflowId, status, mode, failedNode, cause, customData, parentId, startedAfter, startedBefore, projectId } =
    selection;
  const firstIdAt = (at: number): string => executionIdAt(Math.min(Math.max(at, 0), 10 ** 13 - 1), 0);
  return {
    workflowId,
    statuses: isOtherProject(projectId)
      ? []
      : (status ?? ((cause ?? failedNode) === undefined ? undefined : [...FAILED_STATUSES])),
    failure: cause,
    labels: customData === undefined ? undefined : [customData].flat().map((each) => labelOf(...splitEntry(each))),
    isManual: selection.manual,
    isMended: selection.resolved,
    mode,
    failedNode,
    parentId,
    fromId: startedAfter === undefined ? undefined : firstIdAt(startedAfter),
    belowId: startedBefore === undefined ? undefined : firstIdAt(startedBefore + 1),
  };
}
