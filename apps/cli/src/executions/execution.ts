import type { JsonObject, WorkflowNode } from '@millrace/workflow';
import type { Server } from '../remote/server.ts';

// Executions as the API shows them.

export interface Summary {
  id: string;
  workflowId: string;
  status: string;
  mode: string;
  startedAt: string;
  stoppedAt: string | null;
  failedNode: string | null;
  cause: string | null;
}

export interface NodeRun {
  executionIndex: number;
  executionTime: number;
  source: ({ previousNode: string; previousNodeOutput: number; previousNodeRun: number } | null)[];
  data?: { main: { json: JsonObject; pairedItem?: { item: number } | { item: number }[] }[][] };
  error?: { message: string };
  warnings?: { message: string }[];
}

interface Data {
  resultData: { runData: Record<string, NodeRun[]>; error?: { message: string } };
}

export interface Job extends Pick<Summary, 'id' | 'workflowId' | 'status' | 'startedAt' | 'stoppedAt'> {
  workflowName: string;
  caller?: { node: string; run: number };
  detached?: true;
  data: Data;
  jobs: Job[];
}

export interface Execution extends Summary {
  data: Data;
  workflowData: { name: string; nodes: WorkflowNode[] };
  jobs: [Job];
}

export function pathOf(id: string): string {
  if (!/^\d+$/.test(id)) throw new Error(`"${id}" is no execution id, which is a decimal number`);
  return `/executions/${id}`;
}

/** With its data, which its own job then has too. */
export async function readExecution(server: Server, id: string): Promise<Execution> {
  const execution = await server.get<Execution>(pathOf(id), { includeData: true });
  return { ...execution, jobs: [{ ...execution.jobs[0], data: execution.data }] };
}

/** In the order in which they ran, each with its index among its node's runs. */
export function runsOf({ data }: Job): [node: string, run: NodeRun, index: number][] {
  return Object.entries(data.resultData.runData)
    .flatMap(([node, runs]) => runs.map((run, index): [string, NodeRun, number] => [node, run, index]))
    .sort(([, a], [, b]) => a.executionIndex - b.executionIndex);
}

export function durationOf({ startedAt, stoppedAt }: Pick<Summary, 'startedAt' | 'stoppedAt'>): string {
  if (!stoppedAt) return '';
  const ms = Date.parse(stoppedAt) - Date.parse(startedAt);
  return ms < 10_000 ? `${ms} ms` : `${Math.round(ms / 1000)} s`;
}
