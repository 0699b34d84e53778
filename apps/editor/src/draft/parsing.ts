import { definitionSchema, isObject, parseJson, type WorkflowSettings } from '@millrace/workflow';
import { type Fragment, pinsOf } from './draft.ts';
import { only } from './edits.ts';

export interface Imported extends Fragment {
  name?: string;
  settings: WorkflowSettings;
}

function jsonIn(text: string): unknown {
  try {
    return parseJson(text.trim());
  } catch {
    throw new Error('That is not a workflow: it is not JSON');
  }
}

/** Takes an export or the clipboard's format. Connections to nodes that did not come along are left out. */
export function parseWorkflow(text: string): Imported {
  const parsed = jsonIn(text);
  const given: unknown = Array.isArray(parsed) && parsed.length === 1 ? parsed[0] : parsed;
  if (!isObject(given) || !Array.isArray(given.nodes) || given.nodes.length === 0) {
    throw new Error('That is not a workflow: it has no nodes');
  }
  const whole = { nodes: given.nodes, connections: {}, settings: given.settings ?? {} };
  const definition = definitionSchema.safeParse(whole);
  const connections = definitionSchema.shape.connections.safeParse(given.connections ?? {});
  if (!definition.success || !connections.success) {
    const { path, message } = (definition.error ?? connections.error)!.issues[0]!;
    const place = [...(definition.success ? ['connections'] : []), ...path].join('.');
    throw new Error(`That is not a workflow: ${place}: ${message}`);
  }
  const names = new Set(definition.data.nodes.map(({ name }) => name));
  const name = typeof given.name === 'string' && given.name.trim() ? given.name.slice(0, 128) : undefined;
  const imported = { ...definition.data, connections: connections.data, pinData: pinsOf(given.pinData), name };
  return only(imported, (each) => names.has(each));
}
