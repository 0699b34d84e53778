import type { WorkflowNode } from '@millrace/workflow';
import type { Diagram } from '../api/types.ts';
import { type Link, linksOf } from './links.ts';

export interface Change {
  path: string;
  before: unknown;
  after: unknown;
}

export interface Difference {
  kind: 'added' | 'removed' | 'changed';
  subject: string;
  changes: Change[];
}

/** Settings and pins are compared only when both sides have them. */
export interface Compared extends Diagram {
  settings?: object;
  pinData?: object;
}

const isComposite = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The leaves that differ. The order of keys means nothing here, and null is the same as nothing. */
export function changesOf(before: unknown, after: unknown, path = ''): Change[] {
  if ((before ?? null) === (after ?? null)) return [];
  if (!isComposite(before ?? {}) || !isComposite(after ?? {})) return [{ path, before, after }];
  const [old, now] = [new Map(Object.entries(before ?? {})), new Map(Object.entries(after ?? {}))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    changesOf(old.get(key), now.get(key), path ? `${path}.${key}` : key),
  );
}

const keyOf = ({ id, name }: WorkflowNode): string => id ?? name;

function nodeChanges(before: WorkflowNode, after: WorkflowNode): Change[] {
  const rest = ({ parameters: _parameters, position: _position, ...others }: WorkflowNode): object => others;
  return [...changesOf(rest(before), rest(after)), ...changesOf(before.parameters, after.parameters)];
}

/** By their nodes' ids, so that a new name changes no connection. */
function linkNames({ nodes, connections }: Diagram): Map<string, string> {
  const keys = new Map(nodes.map((node) => [node.name, keyOf(node)]));
  const end = (name: string, side: string, index: number): string => (index ? `${name} (${side} ${index + 1})` : name);
  const entry = ({ from, output, to, input, kind }: Link): [string, string] => [
    JSON.stringify([keys.get(from), output, keys.get(to), input, kind]),
    `${end(from, 'output', output)} → ${end(to, 'input', input)}`,
  ];
  return new Map(linksOf(connections).map(entry));
}

export function differences(before: Compared, after: Compared): Difference[] {
  const [old, now] = [before, after].map(({ nodes }) => new Map(nodes.map((node) => [keyOf(node), node])));
  const names = (nodes: Map<string, WorkflowNode>): Map<string, string> =>
    new Map([...nodes].map(([key, { name }]) => [key, name]));
  const lone = (kind: Difference['kind'], own: Map<string, string>, other: Map<string, unknown>): Difference[] =>
    [...own].filter(([key]) => !other.has(key)).map(([, subject]) => ({ kind, subject, changes: [] }));
  const changed = (subject: string, changes: Change[]): Difference[] =>
    changes.length > 0 ? [{ kind: 'changed', subject, changes }] : [];
  const kept = [...now!].filter(([key]) => old!.has(key)).map(([key, node]) => [old!.get(key)!, node] as const);
  const moved = kept.filter(([was, is]) => String(was.position) !== String(is.position)).map(([, { name }]) => name);
  const [oldLinks, newLinks] = [linkNames(before), linkNames(after)];
  const part = (subject: string, key: 'settings' | 'pinData'): Difference[] =>
    before[key] && after[key] ? changed(subject, changesOf(before[key], after[key])) : [];
  return [
    ...lone('added', names(now!), old!),
    ...lone('removed', names(old!), now!),
    ...kept.flatMap(([was, is]) => changed(is.name, nodeChanges(was, is))),
    ...lone('added', newLinks, oldLinks),
    ...lone('removed', oldLinks, newLinks),
    ...part('Settings', 'settings'),
    ...part('Pins', 'pinData'),
    ...(moved.length > 0 ? [{ kind: 'changed' as const, subject: `Place of ${moved.join(', ')}`, changes: [] }] : []),
  ];
}
