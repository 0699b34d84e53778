import type { CodeTask, NodeContext, Outputs, Traits } from '@millrace/node-kit';

function namesTheHttpHelpers(source: string): boolean {
  return /\bhelpers\b/.test(source) && /\b(?:httpRequest|request)\b/.test(source);
}

export function traitsOf(source: string, mode: CodeTask['mode']): Traits {
  return { effect: namesTheHttpHelpers(source), failsAsOneItem: mode === 'allItems' };
}

export async function runScript<P>(
  context: NodeContext<P>,
  source: string,
  mode: CodeTask['mode'],
  language?: CodeTask['language'],
): Promise<Outputs> {
  const stopAtFailure = context.onError === 'stopWorkflow';
  const { outputs, failures, progress } = await context.runCode({ source, language, mode, stopAtFailure });
  if (mode === 'allItems' && failures?.[0]) throw failures[0].error;
  return { outputs, failures, progress };
}
