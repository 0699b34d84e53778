import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useCan } from '../access/session.ts';
import { api, type Query } from '../api/client.ts';
import { refresh, useAnswer, useApi } from '../api/queries.ts';
import type { Execution, Page } from '../api/types.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { count, number, words } from '../ui/format.ts';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Cause, executionPath, FAILED } from './status.tsx';

const OPERATIONS = '/operations?limit=5';
const PROGRESS_MS = 1000;
/** How long a finished operation stays on show. */
const LINGER_MS = 10 * 60_000;

interface Operation {
  id: string;
  action: string;
  status: 'running' | 'finished' | 'canceled';
  total: number;
  done: number;
  skipped: number;
  lastSkipped?: string;
  updatedAt: string;
}

export function sameFailure({
  workflowId,
  failedNode,
  cause,
}: Pick<Execution, 'workflowId' | 'failedNode' | 'cause'>): Query {
  return { workflowId, failedNode: failedNode ?? undefined, cause: cause ?? undefined, manual: false };
}

function VersionField({ initial }: { initial: string }): ReactNode {
  return (
    <Field label="Run with" hint="A retry starts at the node that failed. Sub-workflows run as they are now published.">
      <select name="version" defaultValue={initial}>
        <option value="usePublished">The published version</option>
        <option value="loadWorkflow">The saved draft</option>
        <option value="">The version that failed</option>
      </select>
    </Field>
  );
}

const versionOption = (version: string | undefined): object => (version ? { [version]: true } : {});

export function RetryDialog({ execution: { id, mode } }: { execution: Execution }): ReactNode {
  const retry = async ({ version }: Record<string, string>): Promise<void> =>
    navigate(executionPath(await api.post<Execution>(`/executions/${id}/retry`, versionOption(version))));
  return (
    <Dialog title="Retry this execution">
      <Form action="Retry" onSubmit={retry}>
        <VersionField initial={mode === 'manual' ? 'loadWorkflow' : 'usePublished'} />
      </Form>
    </Dialog>
  );
}

/** Counts first. What has been mended since is left out, now and while the retries run. */
export function BulkRetryDialog({ filter }: { filter: Query }): ReactNode {
  const body = { action: 'retry', filter: { ...filter, status: FAILED } };
  async function start({ version, rate }: Record<string, string>): Promise<void> {
    await api.post('/operations', { ...body, ...versionOption(version), ratePerSecond: Number(rate) });
    await refresh('/operations');
    if (!location.pathname.endsWith('/executions')) navigate(`/workflow/${filter.workflowId}/executions`);
  }
  return (
    <Dialog title="Retry in bulk">
      <Loaded query={useAnswer<{ total: number }>('/operations', { ...body, dryRun: true })}>
        {({ total }) => (
          <Form action={`Retry ${count(total, 'execution')}`} disabled={total === 0} onSubmit={start}>
            <p>
              {count(total, 'unresolved failure')} {total === 1 ? 'fits' : 'fit'}. What a retry has mended is left out.
            </p>
            {!!filter.cause && (
              <Notice>
                <Cause failedNode={String(filter.failedNode ?? '')} cause={String(filter.cause)} />
              </Notice>
            )}
            <VersionField initial="usePublished" />
            <Field label="Retries a second">
              <input name="rate" type="number" min={0.1} max={10_000} step="any" defaultValue={100} required />
            </Field>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Operations in bulk that run or have just ended, whoever started them. */
export function Operations(): ReactNode {
  const canCancel = useCan('executions:write');
  const [dismissed, setDismissed] = useState<string[]>([]);
  const isRunning = useApi<Page<Operation>>(OPERATIONS).data?.data.some(({ status }) => status === 'running');
  const operations = useApi<Page<Operation>>(OPERATIONS, { every: !!isRunning && PROGRESS_MS }).data?.data ?? [];
  return operations
    .filter(
      ({ id, status, updatedAt }) =>
        status === 'running' || (!dismissed.includes(id) && Date.now() - Date.parse(updatedAt) < LINGER_MS),
    )
    .map(({ id, action, status, total, done, skipped, lastSkipped }) => (
      <div key={id} className="card row operation">
        <strong>{`${words(action)} in bulk`}</strong>
        <progress
          aria-label="Progress"
          className="grow"
          max={total}
          value={status === 'finished' ? total : done + skipped}
        />
        <span role="status" title={lastSkipped}>
          {`${words(status)}: ${number(done)} of ${number(total)}`}
          {skipped > 0 && `, ${number(skipped)} skipped`}
        </span>
        {status !== 'running' && <Button onClick={() => setDismissed([...dismissed, id])}>Dismiss</Button>}
        {status === 'running' && canCancel && (
          <Button onClick={() => api.post(`/operations/${id}/cancel`).then(() => refresh('/operations'))}>
            Cancel
          </Button>
        )}
      </div>
    ));
}
