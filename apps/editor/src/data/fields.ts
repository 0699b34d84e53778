import { isObject, type Json } from '@millrace/workflow';
import type { DragEvent } from 'react';

export type Path = (string | number)[];

/** A field that is being dragged. */
export interface Dragged {
  /** Without the braces. */
  expression: string;
  /** Its path, as the Set node takes one. */
  name: string;
  type: string;
}

const DRAG_TYPE = 'application/x-millrace-field';
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** What a webhook adds around the body. */
const ENVELOPE = ['query', 'params', 'headers', 'webhookUrl', 'executionMode'];

export const quoted = (text: string): string => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

export function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export function accessor(key: string | number): string {
  return typeof key === 'number' ? `[${key}]` : IDENTIFIER.test(key) ? `.${key}` : `[${quoted(key)}]`;
}

/** How a node's expressions reach an item: of its own input, or of an earlier node. */
export const rootOf = (node?: string): string => (node === undefined ? '$json' : `$(${quoted(node)}).item.json`);

export function fieldAt(root: string, path: Path, value: unknown): Dragged {
  const tail = path.map(accessor).join('');
  return { expression: root + tail, name: tail.replace(/^\./, ''), type: typeOf(value) };
}

export function startDrag({ dataTransfer }: DragEvent, field: Dragged): void {
  dataTransfer.setData(DRAG_TYPE, JSON.stringify(field));
  dataTransfer.setData('text/plain', `{{ ${field.expression} }}`);
}

/** The handlers of an element that takes dragged fields. */
export function dropTarget(
  onDrop: (field: Dragged) => void,
): Record<'onDragOver' | 'onDrop', (event: DragEvent) => void> {
  return {
    onDragOver: (event) => event.dataTransfer.types.includes(DRAG_TYPE) && event.preventDefault(),
    onDrop: (event) => {
      const text = event.dataTransfer.getData(DRAG_TYPE);
      if (!text || event.defaultPrevented) return;
      event.preventDefault();
      onDrop(JSON.parse(text) as Dragged);
    },
  };
}

const isRequest = (json: object): boolean => 'headers' in json && 'body' in json;

/** A webhook's body comes first. */
export function orderedKeys(json: object): string[] {
  const keys = Object.keys(json);
  return isRequest(json) ? keys.sort((a, b) => ENVELOPE.indexOf(a) - ENVELOPE.indexOf(b)) : keys;
}

export const startsFolded = (parent: object, key: string | number): boolean => key === 'headers' && isRequest(parent);

/** One value with every field that any of these has, each with its first example. */
export function merged(values: Json[]): Json {
  const first = values.find((value) => value !== null) ?? null;
  if (Array.isArray(first)) {
    const elements = values.filter((value) => Array.isArray(value)).flatMap((list) => list.slice(0, 20));
    return elements.length > 0 ? [merged(elements)] : [];
  }
  if (!isObject(first)) return first;
  const fields = Map.groupBy(values.filter(isObject).flatMap(Object.entries<Json>), ([key]) => key);
  return Object.fromEntries([...fields].map(([key, all]) => [key, merged(all.map(([, value]) => value))]));
}
