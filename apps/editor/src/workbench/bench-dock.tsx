import { resultOf, Topology } from '@millrace/partial-runs';
import type { WorkflowNode } from '@millrace/workflow';
import { Pencil, Pin, PinOff, ScrollText } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { useStore } from 'zustand';
import { DataDock } from '../data/data-dock.tsx';
import type { Sources } from '../data/sources.ts';
import { pinOf } from '../draft/draft.ts';
import { executionPath, StatusBadge } from '../executions/status.tsx';
import { Timeline } from '../executions/timeline.tsx';
import { executionOf, type Outlet, useJobRuns } from '../runs/job-runs.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { Empty, Notice } from '../ui/notice.tsx';
import { useBench, useDraft, useStored } from './bench.ts';
import { ItemsDialog } from './items-dialog.tsx';
import { pinItems, presentOutput, step, togglePin } from './node-actions.ts';
import { useStandings } from './standings.ts';

const MARKS = {
  dirty: 'This node was edited after this result was made.',
  stale: 'Something before this node has changed since this result was made.',
};

export function NodeDock({ node }: { node: WorkflowNode }): ReactNode {
  const bench = useBench();
  const { name } = node;
  const draft = useDraft();
  const { results, busy } = useStore(bench.runs.store);
  const runIndex = useStore(bench.view, (view) => view.runIndex);
  const facts = useStore(bench.facts.store);
  const { mark, failed } = useStandings().get(name) ?? {};
  const sources = useMemo((): Sources => {
    const topology = new Topology(draft);
    return {
      topology,
      locate: (each) => resultOf(topology, results, each),
      pinOf: (each) => pinOf(draft, each),
      outputNames: (each) => facts.get(topology.id(each))?.outputs ?? [],
    };
  }, [draft, results, facts]);

  const isPinned = pinOf(draft, name) !== undefined;
  const canPin = bench.canEdit && sources.outputNames(name).length <= 1;
  async function edit(outlet?: Outlet): Promise<void> {
    const items = await presentOutput(bench, name, outlet);
    openDialog(
      <ItemsDialog
        title={`Output of ${name}`}
        action="Pin"
        items={items}
        onSave={(typed) => pinItems(bench, name, typed)}
      />,
    );
  }
  const [before] = sources.topology.sources(name);
  const runButton = (label: string, target: string | undefined): ReactNode =>
    bench.canEdit &&
    target !== undefined && (
      <Button disabled={busy} onClick={() => step(bench, target)}>
        {label}
      </Button>
    );
  const jobId = failed && facts.get(node.id)?.calls ? sources.locate(name)?.jobId : undefined;
  return (
    <DataDock
      sources={sources}
      node={name}
      runIndex={runIndex}
      onRunIndex={(index) => bench.view.setState({ runIndex: index })}
      hasInput={facts.get(node.id)?.inputs !== 0}
      offers={{ input: runButton('Run the nodes before', before?.from), output: runButton('Run this node', name) }}
      notice={
        <>
          {mark && <Notice tone="warning">{MARKS[mark]}</Notice>}
          {jobId && (
            <Link href={executionPath({ id: executionOf(jobId), workflowId: bench.saver.stored!.id })}>
              Open the execution at the node that failed
            </Link>
          )}
        </>
      }
      actions={(outlet) =>
        canPin && (
          <>
            <IconButton icon={Pencil} label="Edit the output" onClick={() => edit(outlet)} />
            <IconButton
              icon={isPinned ? PinOff : Pin}
              label={isPinned ? 'Unpin' : 'Pin the output'}
              keys="P"
              disabled={!isPinned && !outlet}
              onClick={() => togglePin(bench, name, outlet)}
            />
          </>
        )
      }
    />
  );
}

/** The node runs of the last manual execution, in their order. */
export function RunLog(): ReactNode {
  const bench = useBench();
  const workflowId = useStored()?.id ?? '';
  const { results, latest } = useStore(bench.runs.store);
  const jobId = latest?.jobId ?? Object.values(results).sort((a, b) => b.turn - a.turn)[0]?.jobId;
  const job = useJobRuns(jobId).data;
  const exists = (name: string): boolean => bench.draft.nodes.some((node) => node.name === name);
  return (
    <section className="pane" aria-label="Run log">
      <header>
        <h2>Run log</h2>
        {job && <StatusBadge status={job.status} />}
        <span className="grow" />
        {jobId && <Link href={executionPath({ id: executionOf(jobId), workflowId })}>Open the execution</Link>}
      </header>
      <div className="pane-body">
        {job ? (
          <Timeline runs={job.runs} onPick={({ node, index }) => exists(node) && bench.open(node, index)} />
        ) : (
          <Empty icon={ScrollText} title="Nothing has run yet" />
        )}
      </div>
    </section>
  );
}
