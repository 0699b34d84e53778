import type { Json } from '@millrace/node-kit';

/** SQL text, and the values that are bound to its placeholders. */
export interface Statement {
  text: string;
  values: unknown[];
}

/** What differs between the servers' languages. */
export interface Dialect {
  name: 'postgres' | 'mysql';
  quote(name: string): string;
  /** Counts from 1. */
  placeholder(position: number): string;
  /** Stands for a value as a literal of its type would. `before` is the statement up to there. */
  literal(value: Json | undefined, before: string, bind: (value: unknown) => string): string;
}

/** Collects a statement's values. `bind` gives the placeholder, so it must be called in the order of the text. */
export function statement(dialect: Dialect, write: (bind: (value: unknown) => string) => string): Statement {
  const values: unknown[] = [];
  const text = write((value) => dialect.placeholder(values.push(value ?? null)));
  return { text, values };
}

export function quotedWith(mark: string, name: string): string {
  return mark + name.replaceAll(mark, mark + mark) + mark;
}
