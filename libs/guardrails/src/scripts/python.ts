import { parser } from '@lezer/python';
import { NO_FACTS, type ScriptFacts } from './facts.ts';
import type { Read } from './reads.ts';

const NODE_NAME = /(?<![\w.])_\(\s*(['"])((?:(?!\1)[^\\\n])+)\1\s*\)/g;

/** Of Python, only the syntax, the imports and the names of nodes are read. */
export function pythonFacts(source: string): ScriptFacts {
  const modules: string[] = [];
  const reads: Read[] = [];
  let problem: string | undefined;
  parser.parse(source).iterate({
    enter({ type, from, to }) {
      if (type.isError) problem ??= `Unexpected text in line ${source.slice(0, from).split('\n').length}`;
      if (type.name === 'ImportStatement') modules.push(...importedBy(source.slice(from, to)));
      if (type.name !== 'CallExpression' || !source.startsWith('_(', from)) return;
      for (const [, , node] of source.slice(from, to).matchAll(NODE_NAME))
        reads.push({ node, stage: 'node', path: [] });
    },
  });
  return { ...NO_FACTS, problem, modules, reads, isOpaque: true };
}

function importedBy(statement: string): string[] {
  const names = statement.startsWith('from') ? [statement.slice(4)] : statement.slice(6).split(',');
  return names.flatMap((name) => /\w+/.exec(name) ?? []);
}
