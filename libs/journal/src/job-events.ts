export type JobStatus = 'success' | 'error' | 'canceled';

export interface JobStart {
  kind: 'start';
  job: number;
  snapshot: string;
  workflowId: string;
  caller: { job: number; node: string; run: number };
  at: number;
  /** The job goes on in a journal of its own. */
  detached?: true;
}

export interface JobEnd {
  kind: 'end';
  job: number;
  status: JobStatus;
  at: number;
}

/** What happens to the jobs that a journal's own job calls, at any depth. */
export type JobEvent = JobStart | JobEnd;
