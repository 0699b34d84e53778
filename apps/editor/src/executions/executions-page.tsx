import { RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan } from '../access/session.ts';
import { useWorkflows } from '../api/queries.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ExecutionList } from './execution-list.tsx';
import { FailureGroups } from './failure-groups.tsx';
import { Filters, queryOf, searchOf, useFilters } from './filters.tsx';
import { BulkRetryDialog, Operations } from './retrying.tsx';
import { Cause, FAILED } from './status.tsx';

const VIEWS = ['Newest first', 'Failures by cause'] as const;

export function ExecutionsPage({ workflowId }: { workflowId?: string }): ReactNode {
  const [params, change] = useFilters();
  const workflows = useWorkflows().data;
  const name = (id: string): string => workflows?.find((each) => each.id === id)?.name ?? '';
  const nameOf = workflowId ? undefined : name;
  const grouped = params.get('view') === 'causes';
  const query = queryOf(params, workflowId);
  const search = searchOf(params.get('q') ?? '');
  const offersRetry =
    useCan('executions:write') && !grouped && query.status === FAILED && !search.search && !search.field;
  return (
    <Page
      title={workflowId && name(workflowId) ? `Executions of ${name(workflowId)}` : 'Executions'}
      about="One for each event, with all the sub-workflows that it called."
      actions={
        <>
          {offersRetry && (
            <Button icon={RotateCw} onClick={() => openDialog(<BulkRetryDialog filter={{ ...query, ...search }} />)}>
              Retry all that match
            </Button>
          )}
          {workflowId && (
            <Link className="button" href={`/workflow/${workflowId}`}>
              Open the workflow
            </Link>
          )}
        </>
      }
    >
      <Operations />
      <Tabs
        label="View"
        tabs={VIEWS}
        value={VIEWS[Number(grouped)]!}
        onChange={(tab) => change({ view: tab === VIEWS[1] ? 'causes' : '' })}
      />
      <Filters fixedWorkflow={workflowId !== undefined} grouped={grouped} />
      {!grouped && (params.has('cause') || params.has('node')) && (
        <div className="row">
          <span className="clipped">
            <Cause failedNode={params.get('node')} cause={params.get('cause')} />
          </span>
          <IconButton icon={X} label="Show every cause" onClick={() => change({ node: '', cause: '' })} />
        </div>
      )}
      {grouped ? (
        <FailureGroups query={query} nameOf={nameOf} />
      ) : (
        <ExecutionList query={{ ...query, ...search }} nameOf={nameOf} />
      )}
    </Page>
  );
}
