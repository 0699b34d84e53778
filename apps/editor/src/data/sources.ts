import type { Topology } from '@millrace/partial-runs';
import type { Item } from '@millrace/workflow';
import type { Run } from '../api/types.ts';
import { useJobRuns } from '../runs/job-runs.ts';

/** Where the data of a workflow's nodes is to be found. */
export interface Sources {
  topology: Topology;
  /** The job that holds a node's runs, and what the node was called there. */
  locate: (name: string) => { jobId: string; name: string } | undefined;
  pinOf: (name: string) => Item[] | undefined;
  outputNames: (name: string) => string[];
}

export interface NodeRuns {
  jobId?: string;
  runs: Run[];
  error: unknown;
  isLoading: boolean;
}

export function useNodeRuns(sources: Sources, name: string | undefined): NodeRuns {
  const place = name === undefined ? undefined : sources.locate(name);
  const { data, error, isLoading } = useJobRuns(place?.jobId);
  return { jobId: place?.jobId, runs: data?.runs.filter(({ node }) => node === place!.name) ?? [], error, isLoading };
}

export const itemCount = ({ outputs }: Run): number => outputs.reduce((sum, each) => sum + each, 0);
