import { RotateCw, Square, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import type { Execution, Job } from '../api/types.ts';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { confirm } from '../ui/form.tsx';
import { moment } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { copyText } from '../ui/transfer.tsx';
import { BulkRetryDialog, RetryDialog, sameFailure } from './retrying.tsx';
import { hasFailed, isUnfinished, StatusBadge } from './status.tsx';

/** `job` is the one that the canvas shows. */
export function ExecutionHeader({ execution, job }: { execution: Execution; job: Job }): ReactNode {
  const { id, status, workflowId, retrySuccessId, startedAt, mode } = execution;
  const canRun = useCan('executions:write');
  const list = `/workflow/${workflowId}/executions`;
  const canRetry = canRun && hasFailed(status) && !retrySuccessId;
  const remove = (): void =>
    confirm('Delete this execution?', 'Its data is deleted with it. This cannot be undone.', 'Delete', async () => {
      await api.delete(`/executions/${id}`);
      navigate(list);
    });
  return (
    <header className="bar">
      <title>{`Execution ${id} · Millrace`}</title>
      <Link href={list} className="muted">
        Executions
      </Link>
      <span className="muted" aria-hidden>
        /
      </span>
      <h1 className="clipped">{job.workflowName}</h1>
      <StatusBadge status={status} mended={retrySuccessId} />
      <small>{moment(startedAt)}</small>
      <span className="grow" />
      {canRun && isUnfinished(status) && (
        <Button
          icon={Square}
          onClick={() => api.post(`/executions/${id}/stop`).then(() => refresh(`/executions/${id}`))}
        >
          Stop
        </Button>
      )}
      {useCan('workflows:write') && !isUnfinished(status) && (
        <Button
          icon={Wrench}
          kind={hasFailed(status) ? 'primary' : undefined}
          onClick={() => navigate(`/workflow/${job.workflowId}?from=${job.id}`)}
        >
          Take into the draft
        </Button>
      )}
      {canRetry && (
        <Button icon={RotateCw} onClick={() => openDialog(<RetryDialog execution={execution} />)}>
          Retry
        </Button>
      )}
      <Menu
        label="Execution actions"
        items={[
          canRetry &&
            mode !== 'manual' && {
              label: 'Retry all that failed this way',
              run: () => openDialog(<BulkRetryDialog filter={sameFailure(execution)} />),
            },
          { label: 'Open the workflow', run: () => navigate(`/workflow/${job.workflowId}`) },
          { label: 'Copy the id', run: () => copyText(id, 'the id') },
          canRun && !isUnfinished(status) && { label: 'Delete', danger: true, separated: true, run: remove },
        ]}
      />
    </header>
  );
}
