import { isObject, type Item, type WorkflowNode, type WorkflowSettings } from '@millrace/workflow';
import type { Diagram, Workflow } from '../api/types.ts';

export const NOTE = 'n8n-nodes-base.stickyNote';

/** By node name. */
export type Pins = Record<string, Item[]>;

/** Nodes with what belongs to them: what the clipboard holds. */
export interface Fragment extends Diagram {
  pinData: Pins;
}

/** All that the editor can change of a workflow. It is never changed in place. */
export interface Draft extends Fragment {
  name: string;
  description: string | null;
  settings: WorkflowSettings;
}

export const EMPTY_DRAFT: Draft = {
  name: 'Untitled workflow',
  description: null,
  nodes: [],
  connections: {},
  pinData: {},
  settings: { executionOrder: 'v1' },
};

/** `crypto.randomUUID` does not exist on a page that is served over plain HTTP. */
export function newId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0]! & 15).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}

export const isNote = ({ type }: WorkflowNode): boolean => type === NOTE;

/** A pinned item comes as `{json}` or as a bare object. */
export function asItems(values: unknown[]): Item[] {
  return values.filter(isObject).map((value) => ({ json: isObject(value.json) ? value.json : value }));
}

export function pinsOf(given: unknown): Pins {
  const entries = Object.entries(isObject(given) ? given : {});
  return Object.fromEntries(entries.flatMap(([name, items]) => (Array.isArray(items) ? [[name, asItems(items)]] : [])));
}

/** A node may be called `constructor`. */
export function pinOf({ pinData }: Pick<Fragment, 'pinData'>, name: string): Item[] | undefined {
  return Object.hasOwn(pinData, name) ? pinData[name] : undefined;
}

/** A workflow that was written by hand may give two nodes one id. */
function withOwnIds(nodes: WorkflowNode[]): WorkflowNode[] {
  const owners = new Map(nodes.toReversed().map((node) => [node.id, node]));
  return nodes.map((node, index) => (owners.get(node.id) === node ? node : { ...node, id: `${node.id}-${index}` }));
}

export function draftOf({ name, description, nodes, connections, pinData, settings }: Workflow): Draft {
  return { name, description, nodes: withOwnIds(nodes), connections, pinData: pinsOf(pinData), settings };
}
