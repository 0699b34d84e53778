import type { NodeType } from '@millrace/node-kit';
import { aggregate } from './aggregate/index.ts';
import { errorTrigger } from './error-trigger/index.ts';
import { executeWorkflow } from './execute-workflow/index.ts';
import { executeWorkflowTrigger } from './execute-workflow-trigger/index.ts';
import { executionData } from './execution-data/index.ts';
import { filter } from './filter/index.ts';
import { httpRequest } from './http-request/index.ts';
import { ifNode } from './if/index.ts';
import { limit } from './limit/index.ts';
import { loopOverItems } from './loop-over-items/index.ts';
import { manualTrigger } from './manual-trigger/index.ts';
import { merge } from './merge/index.ts';
import { noOp } from './no-op/index.ts';
import { respondToWebhook } from './respond-to-webhook/index.ts';
import { set } from './set/index.ts';
import { sort } from './sort/index.ts';
import { splitOut } from './split-out/index.ts';
import { stickyNote } from './sticky-note/index.ts';
import { stopAndError } from './stop-and-error/index.ts';
import { summarize } from './summarize/index.ts';
import { switchNode } from './switch/index.ts';
import { wait } from './wait/index.ts';
import { webhook } from './webhook/index.ts';

export const builtInNodes: NodeType[] = [
  aggregate,
  errorTrigger,
  executeWorkflow,
  executeWorkflowTrigger,
  executionData,
  filter,
  httpRequest,
  ifNode,
  limit,
  loopOverItems,
  manualTrigger,
  merge,
  noOp,
  respondToWebhook,
  set,
  sort,
  splitOut,
  stickyNote,
  stopAndError,
  summarize,
  switchNode,
  wait,
  webhook,
];
