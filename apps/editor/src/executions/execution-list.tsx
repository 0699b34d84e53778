import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { ListChecks, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import { useCan } from '../access/session.ts';
import { api, type Query, withQuery } from '../api/client.ts';
import type { Execution, Page } from '../api/types.ts';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { moment, words } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Empty, Failure, Spinner } from '../ui/notice.tsx';
import { Table } from '../ui/table.tsx';
import { BulkRetryDialog, RetryDialog, sameFailure } from './retrying.tsx';
import { Cause, elapsed, executionPath, hasFailed, StatusBadge } from './status.tsx';

const PAGE = 50;
const LIVE_MS = 2000;

type Found = Page<Execution> & { searchedTo?: string };

function RowActions({ execution }: { execution: Execution }): ReactNode {
  const canRetry = useCan('executions:write') && hasFailed(execution.status) && !execution.retrySuccessId;
  return (
    <Menu
      label={`Actions for ${execution.id}`}
      items={[
        canRetry && { label: 'Retry', run: () => openDialog(<RetryDialog execution={execution} />) },
        canRetry &&
          execution.mode !== 'manual' && {
            label: 'Retry all that failed this way',
            run: () => openDialog(<BulkRetryDialog filter={sameFailure(execution)} />),
          },
      ]}
    />
  );
}

interface Props {
  query: Query;
  nameOf: ((workflowId: string) => string) | undefined;
}

/** The newest page keeps itself up to date. A search reads payloads, so it is made once. */
export function ExecutionList({ query, nameOf }: Props): ReactNode {
  const isSearch = query.search !== undefined || query.field !== undefined;
  const key = JSON.stringify(query);
  const [more, setMore] = useState({ key, wanted: PAGE });
  const wanted = more.key === key ? more.wanted : PAGE;
  const { data, error, hasNextPage, isFetching, isPlaceholderData, fetchNextPage } = useInfiniteQuery({
    queryKey: ['/executions', query],
    queryFn: ({ pageParam, signal }) =>
      api.get<Found>(withQuery('/executions', { ...query, cursor: pageParam, limit: PAGE }), signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor ?? undefined,
    refetchInterval: !isSearch && wanted === PAGE && LIVE_MS,
    refetchOnWindowFocus: false,
    placeholderData: isSearch ? undefined : keepPreviousData,
    gcTime: 0,
  });
  const rows = data?.pages.flatMap((page) => page.data) ?? [];
  const goesOn = hasNextPage && rows.length < wanted && !error && !isPlaceholderData;
  useEffect(() => void (goesOn && !isFetching && fetchNextPage()), [goesOn, isFetching, fetchNextPage, data]);

  if (!data) return error ? <Failure error={error} /> : <Spinner />;
  const { searchedTo } = data.pages.at(-1)!;
  const isFiltered =
    isSearch || query.status !== undefined || query.startedAfter !== undefined || query.customData !== undefined;
  return (
    <>
      {rows.length > 0 && (
        <Table
          label="Executions"
          rows={rows}
          keyOf={({ id }) => id}
          columns={[
            {
              title: 'Status',
              cell: ({ status, retrySuccessId }) => <StatusBadge status={status} mended={retrySuccessId} />,
            },
            {
              title: 'Started',
              cell: (row) => (
                <Link className="row-link" href={executionPath(row)}>
                  {moment(row.startedAt)}
                </Link>
              ),
            },
            !!nameOf && { title: 'Workflow', cell: ({ workflowId }) => nameOf(workflowId) },
            { title: 'Cause', kind: 'main', cell: (row) => <Cause {...row} /> },
            {
              title: 'By',
              cell: ({ mode, retryOf }) => (
                <span title={retryOf ? `Retry of ${retryOf}` : undefined}>{words(mode)}</span>
              ),
            },
            { title: 'Took', kind: 'number', cell: elapsed },
            { title: 'Id', cell: ({ id }) => <span className="mono muted">{id}</span> },
            { title: 'Actions', kind: 'actions', cell: (row) => <RowActions execution={row} /> },
          ]}
        />
      )}
      {error && isSearch && <Failure error={error} />}
      {goesOn && (
        <p role="status" className="muted more">
          {searchedTo ? `Searched back to ${moment(searchedTo)}…` : 'Loading…'}
        </p>
      )}
      {!goesOn && hasNextPage && (
        <Button className="more" onClick={() => setMore({ key, wanted: rows.length + PAGE })}>
          Show older
        </Button>
      )}
      {!hasNextPage &&
        rows.length === 0 &&
        (isFiltered ? (
          <Empty icon={SearchX} title="No execution matches">
            {query.field && (
              <p>
                A field goes by its whole path. Those of a webhook begin with <code>body.</code>, <code>query.</code> or{' '}
                <code>headers.</code>
              </p>
            )}
          </Empty>
        ) : (
          <Empty icon={ListChecks} title="No executions yet">
            <p>Each event that a published workflow takes appears here at once.</p>
          </Empty>
        ))}
    </>
  );
}
