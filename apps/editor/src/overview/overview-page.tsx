import { Activity, Pause, Play, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { compact, duration, number } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Select } from '../ui/select.tsx';
import { Table } from '../ui/table.tsx';
import { Charts } from './charts.tsx';
import { FlowControlDialog } from './flow-control.tsx';
import {
  KEPT_MS,
  type Overview,
  type Summary,
  summaryOf,
  useOverview,
  workerSummariesOf,
  type WorkflowLoad,
} from './readings.ts';

const MINUTE_MS = 60_000;
const SPANS = [
  [2 * MINUTE_MS, 'Last 2 minutes'],
  [5 * MINUTE_MS, 'Last 5 minutes'],
  [KEPT_MS, 'Last 15 minutes'],
] as const;

const reread = (): Promise<void> => refresh('/overview');

const failedCell = ({ failed }: Summary): ReactNode => (
  <span className={failed ? 'failing' : undefined}>{number(failed)}</span>
);
const latencyCell = ({ p95 }: Summary): string => (p95 === undefined ? '–' : duration(p95));

function Controls({ workflow }: { workflow: WorkflowLoad }): ReactNode {
  const { id, name, paused } = workflow;
  return (
    <span className="row end">
      <Button
        kind="quiet"
        icon={paused ? Play : Pause}
        onClick={() => api.post(`/workflows/${id}/${paused ? 'resume' : 'pause'}`).then(reread)}
      >
        {paused ? 'Resume' : 'Pause'}
      </Button>
      <IconButton
        icon={SlidersHorizontal}
        label={`Flow control of ${name}`}
        onClick={() => openDialog(<FlowControlDialog workflow={workflow} onSaved={reread} />)}
      />
    </span>
  );
}

function Workflows({ overview }: { overview: Overview }): ReactNode {
  const canWrite = useCan('workflows:write');
  const rows = overview.workflows
    .map((workflow) => ({ ...workflow, ...summaryOf(overview, MINUTE_MS, workflow.id) }))
    .filter(({ active, backlog, running, finished }) => active || backlog + running + finished > 0)
    .sort((a, b) => a.name.localeCompare(b.name));
  if (rows.length === 0) return <Empty icon={Activity} title="No workflow is published" />;
  return (
    <Table
      label="Load by workflow"
      rows={rows}
      keyOf={({ id }) => id}
      columns={[
        {
          title: 'Workflow, in the last minute',
          kind: 'main',
          cell: ({ id, name, paused }) => (
            <span className="row">
              <Link className="row-link" href={`/workflow/${id}/executions`}>
                {name}
              </Link>
              {paused && <span className="badge warning">Paused</span>}
            </span>
          ),
        },
        { title: 'A second', kind: 'number', cell: ({ perSecond }) => compact(perSecond) },
        { title: 'Failed', kind: 'number', cell: failedCell },
        { title: 'p95', kind: 'number', cell: latencyCell },
        { title: 'Running', kind: 'number', cell: ({ running }) => number(running) },
        { title: 'Queued', kind: 'number', cell: ({ backlog }) => number(backlog) },
        {
          title: 'Oldest',
          kind: 'number',
          cell: ({ backlog, backlogAgeMs }) => (backlog ? duration(backlogAgeMs) : '–'),
        },
        canWrite && { title: 'Actions', kind: 'actions', cell: (workflow) => <Controls workflow={workflow} /> },
      ]}
    />
  );
}

function Workers({ overview }: { overview: Overview }): ReactNode {
  const rows = workerSummariesOf(overview, MINUTE_MS);
  return (
    rows.length > 0 && (
      <Table
        label="Load by worker"
        rows={rows}
        keyOf={({ name }) => name}
        columns={[
          { title: 'Worker, in the last minute', kind: 'main', cell: ({ name }) => <strong>{name}</strong> },
          { title: 'Steps a second', kind: 'number', cell: ({ perSecond }) => compact(perSecond) },
          { title: 'Failed nodes', kind: 'number', cell: failedCell },
          { title: 'p95 of a step', kind: 'number', cell: latencyCell },
          { title: 'Busy slots', kind: 'number', cell: ({ busy, slots }) => `${number(busy)} of ${number(slots)}` },
        ]}
      />
    )
  );
}

export function OverviewPage(): ReactNode {
  const query = useOverview();
  const [workflowId, setWorkflowId] = useState('');
  const [spanMs, setSpanMs] = useState<number>(SPANS[0][0]);
  const choices = query.data?.workflows.map(({ id, name }) => [id, name] as const) ?? [];
  return (
    <Page
      title="Overview"
      about="Production load, a few seconds old."
      actions={
        <>
          <Select
            aria-label="Workflow"
            value={workflowId}
            options={[['', 'All workflows'], ...choices]}
            onChange={setWorkflowId}
          />
          <Select<number> aria-label="Period" value={spanMs} options={SPANS} onChange={setSpanMs} />
        </>
      }
    >
      <Loaded query={query}>
        {(overview) => (
          <>
            <Charts overview={overview} spanMs={spanMs} workflowId={workflowId} />
            <Workflows overview={overview} />
            <Workers overview={overview} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
