import type { Item } from '@millrace/workflow';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, patiently, withQuery } from '../api/client.ts';
import { queries } from '../api/queries.ts';
import type { ItemPage, Run, RunPage, Status } from '../api/types.ts';

const LONG_POLL_SECONDS = 5;
const LARGEST_PAGE = 250;

/** The node runs of one job, as far as it has come. */
export interface JobRuns {
  runs: Run[];
  status: Status;
  finished: boolean;
  /** The node that is at work. */
  running?: string;
}

/** The items that one node run sent on one output. */
export interface Outlet {
  jobId: string;
  runId: Run['id'];
  output: number;
}

export const executionOf = (jobId: string): string => jobId.split('.')[0]!;

/** Reports each advance of a job, and resolves when its execution has ended. */
export async function followJob(jobId: string, signal: AbortSignal, report: (job: JobRuns) => void): Promise<JobRuns> {
  let runs: Run[] = [];
  for (let after: RunPage['next'] | undefined; ;) {
    const query = { jobId, after, wait: after === undefined ? 0 : LONG_POLL_SECONDS };
    const page = await patiently<RunPage>(withQuery(`/executions/${executionOf(jobId)}/runs`, query), signal);
    // A run comes again when it has got a warning since.
    if (page.data.length > 0) runs = [...new Map([...runs, ...page.data].map((run) => [run.id, run])).values()];
    const running = page.running?.jobId === jobId ? page.running.node : undefined;
    const job = { runs, status: page.status, finished: page.finished && !page.more, running };
    queries.setQueryData(['runs', jobId], job);
    report(job);
    if (job.finished) return job;
    after = page.next;
  }
}

export function useJobRuns(jobId: string | undefined): UseQueryResult<JobRuns> {
  return useQuery<JobRuns>({
    queryKey: ['runs', jobId],
    queryFn: ({ signal }) => followJob(jobId!, signal, () => {}),
    enabled: jobId !== undefined,
    staleTime: ({ state }) => (state.data?.finished ? 'static' : 0),
  });
}

export function itemsPath({ jobId, runId, output }: Outlet, query: Record<string, string | number>): string {
  return withQuery(`/executions/${executionOf(jobId)}/runs/${runId}/items`, { output, ...query });
}

/** Gives nothing once the items' JSON is longer than `limit`. */
export async function allItems(outlet: Outlet, limit: number): Promise<Item[] | undefined> {
  const items: Item[] = [];
  for (let size = 0; size <= limit;) {
    const { data, total } = await api.get<ItemPage>(itemsPath(outlet, { offset: items.length, limit: LARGEST_PAGE }));
    items.push(...data.map(({ item }) => item));
    if (items.length >= total || data.length === 0) return items;
    size += JSON.stringify(data).length;
  }
  return undefined;
}
