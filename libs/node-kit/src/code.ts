import type { Outputs } from './result.ts';

export interface CodeTask {
  source: string;
  mode: 'allItems' | 'eachItem';
}

export type CodeResult = Pick<Outputs, 'outputs' | 'failures'>;
