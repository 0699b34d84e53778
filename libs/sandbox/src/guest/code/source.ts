import { messageOf, NodeError } from '@millrace/workflow';
import type { Answer } from '../../answer.ts';
import type { CodeFrame, CodeVariables } from './variables.ts';

export type Source = (frame: CodeFrame) => Promise<unknown>;
type Compiled = (...values: unknown[]) => () => Promise<unknown>;

const NAME = /[\w$]+/g;
const LINE_IN_STACK = /\buser-code:(\d+)/;
const evaluateGlobally: (text: string) => unknown = Reflect.get(globalThis, 'eval');
const compiled = new Map<CodeVariables, Map<string, Source>>();

/** Only the variables that the source names are made. They lie in a scope around it, so it may declare them anew. */
export function compileSource(text: string, table: CodeVariables): Source {
  let sources = compiled.get(table);
  if (!sources) compiled.set(table, (sources = new Map<string, Source>()));
  let source = sources.get(text);
  if (!source) {
    const names = [...new Set(text.match(NAME))].filter((name) => Object.hasOwn(table, name));
    const variables = names.map((name) => table[name]!);
    const bind = evaluateGlobally(
      `(${names.join()}) => async function () {${text}\n}\n//# sourceURL=user-code`,
    ) as Compiled;
    source = (frame) => bind(...variables.map((variable) => variable(frame)))();
    sources.set(text, source);
  }
  return source;
}

/** What a script threw, with the line where it did. */
export function failureOf(thrown: unknown): Answer {
  const isPlain = typeof thrown === 'object' && thrown !== null && !('message' in thrown);
  const message = (isPlain ? JSON.stringify(thrown) : messageOf(thrown)) || 'The code failed';
  const line = thrown instanceof Error ? LINE_IN_STACK.exec(thrown.stack ?? '')?.[1] : undefined;
  const description = thrown instanceof NodeError ? thrown.details.description : undefined;
  return { error: { message: line ? `${message} [line ${line}]` : message, description } };
}
