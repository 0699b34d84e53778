import { NodeError } from '@millrace/workflow';

/** Takes its receiver first. The arguments are whatever the workflow's author passed. */
export type Extension = (receiver: never, ...args: never[]) => unknown;
export type Extensions = Record<string, Extension>;

export type Kind = 'string' | 'number' | 'boolean' | 'array' | 'object';

export function kindOf(value: unknown): Kind | undefined {
  const type = typeof value;
  if (type === 'string' || type === 'number' || type === 'boolean') return type;
  if (type !== 'object' || value === null) return undefined;
  return Array.isArray(value) ? 'array' : 'object';
}

export function findExtension(table: Extensions, name: string): Extension | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** An extension function that rejects its input fails the item, where an error of JavaScript's would be swallowed. */
export function reject(name: string, problem: string): never {
  throw new NodeError(`${name}() ${problem}`);
}
