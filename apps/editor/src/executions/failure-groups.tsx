import { CircleCheck, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../access/session.ts';
import { type Query, withQuery } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import type { Execution, List } from '../api/types.ts';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { moment, number } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Table } from '../ui/table.tsx';
import { useFilters } from './filters.tsx';
import { BulkRetryDialog, sameFailure } from './retrying.tsx';
import { Cause } from './status.tsx';

/** Grouping reads every unresolved failure, so it is done less often than listing. */
const GROUPING_MS = 5000;

interface Group extends Pick<Execution, 'workflowId' | 'failedNode' | 'cause'> {
  count: number;
  firstId: string;
  lastId: string;
}

/** An id begins with the time at which its execution was accepted. */
const acceptedAt = (id: string): number => Number(id.slice(0, -6));

export function FailureGroups({ query, nameOf }: { query: Query; nameOf?: (workflowId: string) => string }): ReactNode {
  const [, change] = useFilters();
  const canRetry = useCan('executions:write');
  const { workflowId, startedAfter, manual } = query;
  const show = ({ workflowId: workflow, failedNode, cause }: Group): void =>
    change({ view: '', status: 'unresolved', workflow, node: failedNode ?? '', cause: cause ?? '' });
  return (
    <Loaded
      query={useApi<List<Group>>(withQuery('/executions/failures', { workflowId, startedAfter, manual }), {
        every: GROUPING_MS,
        keep: true,
      })}
    >
      {({ data }) =>
        data.length === 0 ? (
          <Empty icon={CircleCheck} title="No unresolved failures" />
        ) : (
          <Table
            label="Failures by cause"
            rows={data}
            keyOf={(group) => JSON.stringify(sameFailure(group))}
            columns={[
              { title: 'Count', kind: 'number', cell: ({ count }) => <strong>{number(count)}</strong> },
              {
                title: 'Cause',
                kind: 'main',
                cell: (group) => (
                  <button type="button" className="row-link" onClick={() => show(group)}>
                    <Cause {...group} />
                  </button>
                ),
              },
              !!nameOf && { title: 'Workflow', cell: (group) => nameOf(group.workflowId) },
              { title: 'First', cell: ({ firstId }) => moment(acceptedAt(firstId)) },
              { title: 'Last', cell: ({ lastId }) => moment(acceptedAt(lastId)) },
              canRetry && {
                title: 'Actions',
                kind: 'actions',
                cell: (group) => (
                  <Button
                    kind="quiet"
                    icon={RotateCw}
                    onClick={() =>
                      openDialog(<BulkRetryDialog filter={{ ...sameFailure(group), startedAfter, manual }} />)
                    }
                  >
                    Retry all
                  </Button>
                ),
              },
            ]}
          />
        )
      }
    </Loaded>
  );
}
