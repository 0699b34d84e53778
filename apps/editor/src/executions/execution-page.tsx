import { Topology } from '@millrace/partial-runs';
import { useQuery } from '@tanstack/react-query';
import { ReactFlowProvider, useReactFlow } from '@xyflow/react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { Link } from 'wouter';
import { useStore } from 'zustand';
import { api } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import type { Diagram, Execution, Job } from '../api/types.ts';
import { Canvas } from '../canvas/canvas.tsx';
import { FactBook } from '../canvas/facts.ts';
import { lookingCommands, useKeys } from '../canvas/keys.ts';
import type { Standing } from '../canvas/model.ts';
import { DataDock } from '../data/data-dock.tsx';
import { isNote } from '../draft/draft.ts';
import { NodeParameters } from '../parameters/node-form.tsx';
import { type JobRuns, useJobRuns } from '../runs/job-runs.ts';
import { jobWorkflowPath } from '../runs/taking.ts';
import { bytes, words } from '../ui/format.ts';
import { Failure, Notice, Spinner } from '../ui/notice.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Workspace } from '../ui/workspace.tsx';
import { ExecutionHeader } from './execution-header.tsx';
import { everyJob, JobTree, type Place, placeOfFault } from './job-tree.tsx';
import { Cause, elapsed, executionPath, isUnfinished } from './status.tsx';
import type { Span } from './timeline.tsx';

const REFRESH_MS = 1000;
const NOTHING: Diagram = { nodes: [], connections: {} };

/** A version's id begins with its number. */
const versionNumber = (id: string): number => Number.parseInt(id.slice(0, 8), 16);

function standingsOf(job: JobRuns | undefined): Map<string, Standing> {
  const standings = new Map<string, Standing>();
  for (const { node, outputs, error, pinned } of job?.runs ?? []) {
    const { runs = 0, sent = [] } = standings.get(node) ?? {};
    const more = Array.from(
      { length: Math.max(outputs.length, sent.length) },
      (_, at) => (outputs[at] ?? 0) + (sent[at] ?? 0),
    );
    standings.set(node, { runs: runs + 1, sent: more, failed: !!error, pinned });
  }
  return job?.running ? standings.set(job.running, { ...standings.get(job.running), running: true }) : standings;
}

function Details({ execution, job, fault }: { execution: Execution; job: Job; fault: Place }): ReactNode {
  const { id, workflowId, mode, retryOf, retrySuccessId, jsonSizeBytes = 0, cause, failedNode } = execution;
  const link = (other: string | null): ReactNode =>
    other && <Link href={executionPath({ id: other, workflowId })}>{other}</Link>;
  const facts = {
    Id: id,
    'Started by': words(mode),
    Took: elapsed(execution),
    Size: bytes(jsonSizeBytes),
    Version: <span title={job.workflowVersionId}>{versionNumber(job.workflowVersionId)}</span>,
    'Retry of': link(retryOf),
    'Mended by': link(retrySuccessId),
  };
  return (
    <>
      {cause && (
        <Notice tone="error">
          <Cause failedNode={failedNode} cause={cause} />
          {fault.jobId !== id && (
            <p className="muted">
              In {everyJob(execution.jobs![0]!).find((each) => each.id === fault.jobId)?.workflowName}
            </p>
          )}
        </Notice>
      )}
      <dl className="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}

function ExecutionView({ execution, start }: { execution: Execution; start: Place }): ReactNode {
  const root = execution.jobs![0]!;
  const [place, setPlace] = useState(start);
  const [tab, setTab] = useState('Timeline');
  const [book] = useState(() => new FactBook());
  const job = everyJob(root).find(({ id }) => id === place.jobId) ?? root;
  const asItRan = useApi<Diagram>(jobWorkflowPath(job.id), { fixed: true }).data;
  const diagram = asItRan ?? NOTHING;
  const runs = useJobRuns(job.id).data;
  const facts = useStore(book.store);
  useEffect(() => book.learnSoon(diagram.nodes, 0), [book, diagram]);

  const node = diagram.nodes.find((each) => each.name === place.node && !isNote(each));
  const selected = useMemo(() => (place.node === undefined ? [] : [place.node]), [place.node]);
  const select = useCallback((names: string[]) => setPlace(({ jobId }) => ({ jobId, node: names.at(-1) })), []);
  const topology = useMemo(() => new Topology(diagram), [diagram]);
  const standings = useMemo(() => standingsOf(runs), [runs]);
  useKeys([
    ...lookingCommands(useReactFlow(), () => ({ diagram, selected }), select),
    { label: 'Close the data', keys: ['Escape'], anywhere: true, run: () => select([]) },
  ]);
  const span: Span = [Date.parse(root.startedAt), root.stoppedAt ? Date.parse(root.stoppedAt) : Date.now()];
  return (
    <Workspace
      header={<ExecutionHeader execution={execution} job={job} />}
      canvas={
        asItRan ? (
          <Canvas
            key={job.id}
            diagram={diagram}
            facts={facts}
            standings={standings}
            selected={selected}
            onSelect={select}
          />
        ) : (
          <Spinner />
        )
      }
      dock={
        node && (
          <DataDock
            key={`${job.id} ${node.name}`}
            node={node.name}
            sources={{
              topology,
              locate: (name) => (standings.has(name) ? { jobId: job.id, name } : undefined),
              pinOf: () => undefined,
              outputNames: (name) => facts.get(topology.id(name))?.outputs ?? [],
            }}
            runIndex={place.runIndex}
            onRunIndex={(runIndex) => setPlace({ ...place, runIndex })}
            hasInput={topology.graph.incoming(node.name).length > 0}
          />
        )
      }
      side={
        <aside className="side-panel" aria-label="Execution">
          <Tabs label="Execution" tabs={['Timeline', 'Parameters']} value={tab} onChange={setTab} />
          <div className="side-body" role="tabpanel" aria-label={tab} tabIndex={0}>
            {tab === 'Timeline' ? (
              <>
                <Details execution={execution} job={job} fault={start} />
                <JobTree job={root} span={span} place={place} onPick={setPlace} />
              </>
            ) : node ? (
              <NodeParameters
                key={node.name}
                form={{ node, readOnly: true }}
                facts={facts.get(node.id)}
                onChange={() => {}}
              />
            ) : (
              <p className="muted">Select a node to see its parameters as they ran.</p>
            )}
          </div>
        </aside>
      }
    />
  );
}

/** It opens at the node that really failed, however deep in the tree that is. */
export function ExecutionPage({ id }: { id: string }): ReactNode {
  const { data: execution, error } = useQuery({
    queryKey: [`/executions/${id}`],
    queryFn: ({ signal }) => api.get<Execution>(`/executions/${id}`, signal),
    refetchInterval: ({ state: { data } }) =>
      !!data && everyJob(data.jobs![0]!).some(({ status }) => isUnfinished(status)) && REFRESH_MS,
  });
  const start = useQuery({
    queryKey: ['fault', id],
    queryFn: ({ signal }) => placeOfFault(execution!.jobs![0]!, signal),
    enabled: execution !== undefined,
    staleTime: 'static',
    gcTime: 0,
  });
  if (!execution || !start.data)
    return (
      <main className="page padded">
        {(error ?? start.error) ? <Failure error={error ?? start.error} /> : <Spinner />}
      </main>
    );
  return (
    <ReactFlowProvider>
      <ExecutionView execution={execution} start={start.data} />
    </ReactFlowProvider>
  );
}
