import type { CodeTask, NodeContext, Outputs, Traits } from '@millrace/node-kit';

const NAMES_THE_HTTP_HELPERS = /\bhttpRequest\b|\bhelpers\b[^]*\brequest\b|\brequest\b[^;]*\bhelpers\b/;

export function traitsOf(source: string, mode: CodeTask['mode']): Traits {
  return { effect: NAMES_THE_HTTP_HELPERS.test(source), failsAsOneItem: mode === 'allItems' };
}

export async function runScript<P>(context: NodeContext<P>, source: string, mode: CodeTask['mode']): Promise<Outputs> {
  const stopAtFailure = context.onError === 'stopWorkflow';
  const { outputs, failures, progress } = await context.runCode({ source, mode, stopAtFailure });
  if (mode === 'allItems' && failures?.[0]) throw failures[0].error;
  return { outputs, failures, progress };
}
