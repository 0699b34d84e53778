import { ArrowRightFromLine } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '../api/types.ts';
import type { Outlet } from '../runs/job-runs.ts';
import { count, duration, number } from '../ui/format.ts';
import { Empty, Failure, Notice, Spinner } from '../ui/notice.tsx';
import { Select } from '../ui/select.tsx';
import { rootOf } from './fields.ts';
import { InputPane } from './input-pane.tsx';
import { Items } from './items.tsx';
import { Lineage } from './lineage.tsx';
import { itemCount, type Sources, useNodeRuns } from './sources.ts';

interface Props {
  sources: Sources;
  node: string;
  /** Counted from 0. Default: the last. */
  runIndex?: number;
  onRunIndex: (index: number) => void;
  hasInput: boolean;
  /** In the output's header. */
  actions?: (outlet: Outlet | undefined) => ReactNode;
  /** Above the output. */
  notice?: ReactNode;
  /** Offered when there is no input, and when there is no output. */
  offers?: { input: ReactNode; output: ReactNode };
}

export function RunError({ error }: { error: NonNullable<Run['error']> }): ReactNode {
  const item = error.itemIndex ?? error.context?.itemIndex;
  return (
    <Notice tone="error">
      <strong>{error.message}</strong>
      {error.description && <p>{error.description}</p>}
      {item !== undefined && <p>At item {number(item + 1)} of the input.</p>}
    </Notice>
  );
}

function Remarks({ run: { error, warnings = [], logs = [] } }: { run: Run }): ReactNode {
  return (
    <>
      {error && <RunError error={error} />}
      {warnings.map((text, index) => (
        <Notice key={index} tone="warning">
          {text}
        </Notice>
      ))}
      {logs.length > 0 && (
        <details open className="console">
          <summary>Console</summary>
          <pre>{logs.join('\n')}</pre>
        </details>
      )}
    </>
  );
}

/** A node's input and output, side by side, for any of its runs. */
export function DataDock({ sources, node, runIndex, onRunIndex, hasInput, actions, notice, offers }: Props): ReactNode {
  const { jobId, runs, error, isLoading } = useNodeRuns(sources, node);
  const run = runs[runIndex ?? -1] ?? runs.at(-1);
  const [wantedOutput, setOutput] = useState<number>();
  const output = wantedOutput ?? Math.max(0, run?.outputs.findIndex(Boolean) ?? 0);
  const outlet = run?.status === 'success' ? { jobId: jobId!, runId: run.id, output } : undefined;
  const outletKey = JSON.stringify(outlet);
  const [picked, setPicked] = useState<{ outletKey: string; item?: number }>();
  const pin = sources.pinOf(node);
  const chosen = !pin && picked?.outletKey === outletKey ? picked?.item : undefined;
  const choose = (item?: number): void => setPicked({ outletKey, item });
  const branches = sources.outputNames(node);
  const source = pin ?? outlet;
  return (
    <div className="panes">
      {outlet && chosen !== undefined ? (
        <Lineage outlet={outlet} item={chosen} onClose={() => choose()} />
      ) : (
        hasInput && <InputPane sources={sources} node={node} run={run} jobId={jobId} action={offers?.input} />
      )}
      <section className="pane" aria-label="Output">
        <header>
          <h2>Output</h2>
          {!pin && runs.length > 1 && (
            <Select
              aria-label="Run"
              value={runs.indexOf(run!)}
              options={runs.map((each, at) => [
                at,
                `Run ${at + 1} of ${runs.length} (${count(itemCount(each), 'item')})`,
              ])}
              onChange={onRunIndex}
            />
          )}
          {!pin && outlet && branches.length > 1 && (
            <Select
              aria-label="Branch"
              value={output}
              options={branches.map((name, at) => [at, `${name || `Output ${at}`} (${number(run!.outputs[at] ?? 0)})`])}
              onChange={setOutput}
            />
          )}
          {pin ? <span className="badge pinned">Pinned</span> : run && <small>{duration(run.durationMs)}</small>}
          <span className="grow" />
          {actions?.(outlet)}
        </header>
        <div className="remarks" tabIndex={run?.logs || run?.warnings ? 0 : undefined}>
          {notice}
          {!pin && <Failure error={error} />}
          {!pin && run && <Remarks run={run} />}
        </div>
        {source ? (
          <Items
            key={pin ? 'pin' : outletKey}
            side="Output"
            source={source}
            root={rootOf(node)}
            choice={pin || !hasInput ? undefined : { chosen, choose }}
          />
        ) : isLoading ? (
          <Spinner />
        ) : (
          !run && (
            <Empty icon={ArrowRightFromLine} title="No output">
              {offers?.output}
            </Empty>
          )
        )}
      </section>
    </div>
  );
}
