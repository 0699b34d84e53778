import { type ReactNode, useState } from 'react';
import type { Job, Run } from '../api/types.ts';
import { followJob, useJobRuns } from '../runs/job-runs.ts';
import { Button } from '../ui/button.tsx';
import { number } from '../ui/format.ts';
import { Loaded } from '../ui/notice.tsx';
import { hasFailed, StatusBadge } from './status.tsx';
import { type Span, Timeline } from './timeline.tsx';

const PAGE = 20;
/** A job that called no more than this many shows their runs at once. */
const FEW = 3;

/** A job, and perhaps one run of one of its nodes. */
export interface Place {
  jobId: string;
  node?: string;
  runIndex?: number;
}

const calledBy = ({ node, index }: Run, { caller }: Job): boolean => caller?.node === node && caller.run === index;

export const everyJob = (job: Job): Job[] => [job, ...job.jobs.flatMap(everyJob)];

/** Where a failure began: a node that calls a workflow fails because that job did. */
export async function placeOfFault(job: Job, signal: AbortSignal): Promise<Place> {
  if (!hasFailed(job.status)) return { jobId: job.id };
  const failed = (await followJob(job.id, signal, () => {})).runs.findLast(({ error }) => error);
  const callee =
    failed && job.jobs.findLast((each) => calledBy(failed, each) && hasFailed(each.status) && !each.detached);
  return callee ? placeOfFault(callee, signal) : { jobId: job.id, node: failed?.node };
}

interface Props {
  job: Job;
  span: Span;
  place: Place;
  onPick: (place: Place) => void;
  startsOpen?: boolean;
}

function Callees({ jobs, ...rest }: Omit<Props, 'job'> & { jobs: Job[] }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const leadsHere = (job: Job): boolean => everyJob(job).some(({ id }) => id === rest.place.jobId);
  return (
    <>
      {jobs
        .filter((job, index) => index < limit || leadsHere(job))
        .map((job) => (
          <JobTree key={job.id} {...rest} job={job} startsOpen={rest.startsOpen || leadsHere(job)} />
        ))}
      {jobs.length > limit && (
        <Button kind="quiet" onClick={() => setLimit(limit + PAGE)}>
          Show more of {number(jobs.length)} jobs
        </Button>
      )}
    </>
  );
}

/** A job's node runs on one time scale, with each job that it called under the run that did. */
export function JobTree({ job, startsOpen = true, ...rest }: Props): ReactNode {
  const { span, place, onPick } = rest;
  const [open, setOpen] = useState(startsOpen);
  const query = useJobRuns(open ? job.id : undefined);
  const callees = (jobs: Job[]): ReactNode => <Callees {...rest} jobs={jobs} startsOpen={job.jobs.length <= FEW} />;
  return (
    <details
      className="job"
      open={open}
      onToggle={({ currentTarget, target }) => target === currentTarget && setOpen(currentTarget.open)}
    >
      <summary>
        <strong className="clipped">{job.workflowName}</strong>
        {job.detached && <small>not waited for</small>}
        <StatusBadge status={job.status} />
      </summary>
      {open && (
        <Loaded query={query}>
          {({ runs }) => (
            <>
              <Timeline
                runs={runs}
                span={span}
                isChosen={(run) =>
                  place.jobId === job.id &&
                  run === runs.filter(({ node }) => node === place.node).at(place.runIndex ?? -1)
                }
                onPick={({ node, index }) => onPick({ jobId: job.id, node, runIndex: index })}
                below={(run) => callees(job.jobs.filter((each) => calledBy(run, each)))}
              />
              {callees(job.jobs.filter((each) => !runs.some((run) => calledBy(run, each))))}
            </>
          )}
        </Loaded>
      )}
    </details>
  );
}
