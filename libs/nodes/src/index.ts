import type { NodeType } from '@millrace/node-kit';
import { webhook } from './webhook/index.ts';

export const builtInNodes: NodeType[] = [webhook];
