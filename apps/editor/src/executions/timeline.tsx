import { Fragment, type ReactNode, useState } from 'react';
import type { Run } from '../api/types.ts';
import { itemCount } from '../data/sources.ts';
import { Button } from '../ui/button.tsx';
import { count, duration, number } from '../ui/format.ts';

const PAGE = 100;

/** The times that the bars' left and right edges stand for. */
export type Span = [from: number, to: number];

interface Props {
  runs: Run[];
  span?: Span;
  isChosen?: (run: Run) => boolean;
  onPick: (run: Run) => unknown;
  /** What belongs under a run, such as the jobs that it called. */
  below?: (run: Run) => ReactNode;
}

export function spanOf(runs: Run[]): Span {
  return [runs[0]?.startedAt ?? 0, runs.reduce((last, run) => Math.max(last, run.startedAt + run.durationMs), 0)];
}

/** Of a long job, the first runs and the last are shown, since the last is where it ended. */
export function Timeline({ runs, span = spanOf(runs), isChosen, onPick, below }: Props): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const share = (ms: number): string => `${Math.min(100, Math.max(0, (100 * ms) / Math.max(1, span[1] - span[0])))}%`;
  const hidden = runs.length - limit - 1;
  return (
    <ol className="timeline">
      {(hidden > 0 ? runs.toSpliced(limit, hidden) : runs).map((run, at) => (
        <Fragment key={run.id}>
          {hidden > 0 && at === limit && (
            <li>
              <Button kind="quiet" onClick={() => setLimit(limit + PAGE)}>
                Show more of {number(hidden)} runs between
              </Button>
            </li>
          )}
          <li>
            <button
              type="button"
              className={`run ${run.status}`}
              aria-current={isChosen?.(run) || undefined}
              onClick={() => onPick(run)}
            >
              <span className="clipped">
                {run.node} {run.index > 0 && <small>run {number(run.index + 1)}</small>}
              </span>
              <small>{run.error ? 'Failed' : count(itemCount(run), 'item')}</small>
              <span className="track">
                <span style={{ marginLeft: share(run.startedAt - span[0]), width: share(run.durationMs) }} />
              </span>
              <small>{run.pinned ? 'pinned' : run.reused ? 'reused' : duration(run.durationMs)}</small>
            </button>
            {below?.(run)}
          </li>
        </Fragment>
      ))}
    </ol>
  );
}
