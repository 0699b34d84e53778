import { View } from '@millrace/expressions/guest';
import type { CodeFrame, CodeVariables } from '../guest/code/variables.ts';
import { OFFERED } from './prelude.ts';

type Question = [handle: number, name: string, args: unknown[] | null];

/** Answers the prelude's `__ask` from the variables that JavaScript has. Handle 0 is those, and 1 is `$input`. */
export function viewsOf(table: CodeVariables, frame: CodeFrame): (question: string) => string {
  const views = new Map<number, unknown>([[1, table.$input!(frame)]]);
  return (question) => {
    const [handle, name, args] = JSON.parse(question) as Question;
    const view = views.get(handle) as Record<string, unknown>;
    // A script can ask anything, and `constructor` or the like would lead out of the sandbox.
    const isOffered = handle === 0 ? OFFERED.has(name) : !(name in Object.prototype);
    const member = isOffered ? (handle === 0 ? table[name]!(frame) : view[name]) : undefined;
    if (member === undefined && args) throw new Error(`There is no method "${name}"`);
    const value = args ? (member as (...args: unknown[]) => unknown).apply(view, args) : member;
    const isView = value instanceof View || name === '$env';
    return JSON.stringify(isView ? { handle: views.set(views.size + 1, value).size } : { value });
  };
}
