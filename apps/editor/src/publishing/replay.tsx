import { History } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { request } from '../api/client.ts';
import type { Page } from '../api/types.ts';
import { executionPath } from '../executions/status.tsx';
import { Button } from '../ui/button.tsx';
import { count, moment, number } from '../ui/format.ts';

const EXECUTIONS = 100;
const MOST_SHOWN = 20;

interface Replayed {
  executionId: string;
  startedAt: string;
  outcome: 'same' | 'changed' | 'skipped';
  reason?: string;
  changes: { message: string }[];
}

type Progress = Page<Replayed> & { total: number };

/** Runs the draft on recent production events, with nothing sent out, and shows what would come out differently. */
export function Replay({ workflowId }: { workflowId: string }): ReactNode {
  const [progress, setProgress] = useState<Progress>();
  const ending = useRef(new AbortController());
  useEffect(() => () => ending.current.abort(), []);

  async function replay(): Promise<void> {
    let all: Progress = { data: [], total: EXECUTIONS, nextCursor: '' };
    try {
      while (all.nextCursor !== null) {
        setProgress(all);
        const body = { workflowId, limit: EXECUTIONS, cursor: all.nextCursor || undefined };
        const page = await request<Progress>('POST', '/replays', { body, signal: ending.current.signal });
        all = { ...page, data: [...all.data, ...page.data] };
      }
    } finally {
      setProgress(all.nextCursor === null ? all : undefined);
    }
  }
  if (!progress) {
    return (
      <div className="row">
        <Button icon={History} onClick={replay}>
          Replay recent events
        </Button>
        <small>Shows what this draft would have done differently. Nothing is sent or stored.</small>
      </div>
    );
  }
  if (progress.nextCursor !== null)
    return <progress aria-label="Replay" max={progress.total} value={progress.data.length} />;
  const { same = [], changed = [], skipped = [] } = Object.groupBy(progress.data, ({ outcome }) => outcome);
  const alike = Map.groupBy(changed, ({ changes }) => changes.map(({ message }) => message).join());
  return (
    <>
      <p role="status">
        {progress.total === 0
          ? 'There are no production executions to replay.'
          : `Replayed ${count(progress.total, 'execution')}: ${number(same.length)} the same, ${number(changed.length)} changed, ${number(skipped.length)} skipped.`}
        {skipped[0] && <small> {skipped[0].reason}</small>}
      </p>
      {changed.length > 0 && (
        <ul className="differences" aria-label="Changed executions">
          {[...alike.values()].slice(0, MOST_SHOWN).map(([first, ...others]) => (
            <li key={first!.executionId}>
              <a href={executionPath({ id: first!.executionId, workflowId })} target="_blank">
                {moment(first!.startedAt)}
              </a>
              {others.length > 0 && <small> and {number(others.length)} like it</small>}
              {first!.changes.map(({ message }, index) => (
                <p key={index}>{message}</p>
              ))}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
