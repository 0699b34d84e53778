import type { Connections, Item, WorkflowNode, WorkflowSettings } from '@millrace/workflow';

// The answers of the API, as far as the editor reads them.

export interface List<T> {
  data: T[];
}

export interface Page<T> extends List<T> {
  nextCursor: string | null;
}

export interface Problem {
  path: string;
  message: string;
  node?: string;
}

export interface Named {
  id: string;
  name: string;
}

export interface User extends Named {
  email: string;
  role: 'owner' | 'editor' | 'viewer';
  createdAt: string;
}

export interface Credential extends Named {
  type: string;
  updatedAt: string;
}

export interface Version {
  versionId: string;
  name: string | null;
  createdAt: string;
  updatedAt: string;
  publishedAt?: string | null;
}

export interface Diagram {
  nodes: WorkflowNode[];
  connections: Connections;
}

export interface Workflow extends Named, Diagram {
  description: string | null;
  settings: WorkflowSettings;
  pinData?: Record<string, unknown> | null;
  revision: number;
  active: boolean;
  isArchived: boolean;
  hasUnpublishedChanges: boolean;
  versionId: string;
  activeVersion: (Version & Diagram & { settings?: WorkflowSettings }) | null;
  tags: Named[];
  meta?: unknown;
  nodeGroups?: unknown;
  createdAt: string;
  updatedAt: string;
}

export interface NodeTypeSummary {
  name: string;
  displayName: string;
  description: string;
  group?: string;
  trigger: boolean;
  version: number;
}

/** What follows from a node's parameters. */
export interface Facts {
  known: boolean;
  trigger?: string;
  inputs: number;
  outputs: string[];
  effect: boolean;
  credentials: string[];
  calls?: string;
  problems: string[];
  urls: { method: string; production: string; test: string }[];
}

export type Status = 'new' | 'running' | 'waiting' | 'success' | 'error' | 'canceled' | 'crashed';

export interface Job {
  id: string;
  workflowId: string;
  workflowName: string;
  workflowVersionId: string;
  status: Status;
  startedAt: string;
  stoppedAt: string | null;
  caller?: { node: string; run: number };
  detached?: true;
  jobs: Job[];
}

export interface Execution {
  id: string;
  workflowId: string;
  status: Status;
  mode: string;
  startedAt: string;
  stoppedAt: string | null;
  retryOf: string | null;
  retrySuccessId: string | null;
  failedNode: string | null;
  cause: string | null;
  jsonSizeBytes?: number;
  jobs?: Job[];
}

export interface Run {
  id: string;
  jobId: string;
  node: string;
  index: number;
  status: 'success' | 'error';
  startedAt: number;
  durationMs: number;
  outputs: number[];
  sources: ({ node: string; runId: string; output: number } | null)[];
  error?: { message: string; description?: string; itemIndex?: number; context?: { itemIndex?: number } };
  warnings?: string[];
  logs?: string[];
  reused?: boolean;
  pinned?: boolean;
}

export interface RunPage extends List<Run> {
  status: Status;
  finished: boolean;
  running?: { jobId: string; node: string };
  next: number;
  more: boolean;
}

export interface ItemPage extends List<{ index: number; item: Item }> {
  total: number;
}

export interface Listener {
  listening: boolean;
  until?: string;
  urls: { method: string; url: string }[];
  executionIds: string[];
}

export interface Sample {
  node: string;
  name: string;
  createdAt: string;
  items: Item[];
}

export interface OutputCounts {
  executions: number;
  nodes: Record<string, { runs: number; failures: number; in: number; outputs: number[]; unmatched: number }>;
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning';
  node: string | null;
  message: string;
  mend: string;
}
