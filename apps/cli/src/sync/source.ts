import type { WorkflowNode } from '@millrace/workflow';
import { type CredentialName, withCredentials } from '../files/references.ts';
import type { Workflow } from '../files/workflow-files.ts';

const FIRST_KEYS = ['id', 'name', 'type', 'typeVersion', 'position', 'parameters', 'credentials'];

function sortedEntries(object: object): [string, unknown][] {
  return Object.entries(object)
    .filter(([, value]) => value !== undefined && value !== null)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Parameters, nodes and connections keep their order, which may matter to a run. */
function ordered(node: WorkflowNode): object {
  return Object.fromEntries([...FIRST_KEYS.map((key): [string, unknown] => [key, node[key]]), ...sortedEntries(node)]);
}

/** A pause is the state of one server, and no part of the workflow. */
export function settingsOf({ settings: { paused: _paused, ...settings } }: Workflow): object {
  return Object.fromEntries(sortedEntries(settings));
}

/** An id stays only where the name alone would not tell two credentials apart. */
export function withCredentialNames(workflow: Workflow, known: CredentialName[]): Workflow {
  return withCredentials(workflow, (type, reference) => {
    const name = known.find(({ id }) => id === reference.id)?.name ?? reference.name;
    const isAmbiguous = known.filter((each) => each.type === type && each.name === name).length > 1;
    return isAmbiguous ? { id: reference.id, name } : { name };
  });
}

/** The text of a workflow's file: the same for the same workflow, on any server and at any time. */
export function sourceOf(workflow: Workflow, pinData?: Workflow['pinData']): string {
  const { id, name, description, active, tags = [], nodes, connections } = workflow;
  const source = {
    id,
    name,
    description,
    active,
    tags: tags.toSorted(),
    settings: settingsOf(workflow),
    nodes: nodes.map(ordered),
    connections,
    pinData,
  };
  return `${JSON.stringify(source, null, 2)}\n`;
}
