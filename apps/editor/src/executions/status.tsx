import type { ReactNode } from 'react';
import type { Execution, Status } from '../api/types.ts';
import { duration } from '../ui/format.ts';

const LOOKS: Record<Status, [label: string, tone: string]> = {
  new: ['Queued', ''],
  running: ['Running', 'info'],
  waiting: ['Waiting', 'info'],
  success: ['Succeeded', 'success'],
  error: ['Failed', 'error'],
  crashed: ['Crashed', 'error'],
  canceled: ['Stopped', ''],
};

export const FAILED = 'error,crashed';

export const statusLabel = (status: Status): string => LOOKS[status][0];
export const hasFailed = (status: Status): boolean => FAILED.split(',').includes(status);
export const isUnfinished = (status: Status): boolean => ['new', 'running', 'waiting'].includes(status);

export function executionPath({ id, workflowId }: Pick<Execution, 'id' | 'workflowId'>): string {
  return `/workflow/${encodeURIComponent(workflowId)}/executions/${id}`;
}

export function elapsed({ startedAt, stoppedAt }: Pick<Execution, 'startedAt' | 'stoppedAt'>): string {
  return stoppedAt ? duration(Math.max(0, Date.parse(stoppedAt) - Date.parse(startedAt))) : '';
}

/** A failure is mended when a retry of it has succeeded. */
export function StatusBadge({ status, mended }: { status: Status; mended?: unknown }): ReactNode {
  const [label, tone] = mended ? ['Mended', ''] : LOOKS[status];
  return <span className={`badge ${tone}`}>{label}</span>;
}

export function Cause({ failedNode, cause }: Pick<Execution, 'failedNode' | 'cause'>): ReactNode {
  return (
    <span title={cause ?? undefined}>
      {failedNode && <strong>{failedNode}: </strong>}
      {cause}
    </span>
  );
}
