import type { NodeType } from '@millrace/node-kit';
import { type CodeParameters, description } from './description.ts';
import { runScript, traitsOf } from './script.ts';

export { functionItemNode, functionNode } from './functions.ts';

const MODES = { runOnceForAllItems: 'allItems', runOnceForEachItem: 'eachItem' } as const;

export const code: NodeType<CodeParameters> = {
  description,
  traits: ({ language, jsCode, mode }) => traitsOf(language === 'javaScript' ? jsCode : '', MODES[mode]),
  run: (context) => {
    const { language, jsCode, pythonCode, mode } = context.typed;
    return language === 'javaScript'
      ? runScript(context, jsCode, MODES[mode])
      : runScript(context, pythonCode, MODES[mode], 'python');
  },
};
