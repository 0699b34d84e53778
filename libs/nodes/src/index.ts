import type { NodeType } from '@millrace/node-kit';
import { aggregate } from './aggregate/index.ts';
import { filter } from './filter/index.ts';
import { httpRequest } from './http-request/index.ts';
import { ifNode } from './if/index.ts';
import { limit } from './limit/index.ts';
import { merge } from './merge/index.ts';
import { respondToWebhook } from './respond-to-webhook/index.ts';
import { set } from './set/index.ts';
import { sort } from './sort/index.ts';
import { splitOut } from './split-out/index.ts';
import { summarize } from './summarize/index.ts';
import { switchNode } from './switch/index.ts';
import { webhook } from './webhook/index.ts';

export const builtInNodes: NodeType[] = [
  aggregate,
  filter,
  httpRequest,
  ifNode,
  limit,
  merge,
  respondToWebhook,
  set,
  sort,
  splitOut,
  summarize,
  switchNode,
  webhook,
];
