import { hash } from 'node:crypto';
import { isObject, type WorkflowNode } from '@millrace/workflow';
import { stemOf, type Workflow } from './workflow-files.ts';

const CALLER = /\.(?:executeWorkflow|toolWorkflow|retrieverWorkflow)$/;

export interface CredentialName {
  id: string;
  name: string;
  type: string;
}

/** Gives the id for a reference to a workflow. `name` is what the editor has noted beside it. */
export type Resolve = (reference: string, name?: string) => string;

/** An id of 16 letters and digits stays. Any other gives such an id, the same on every server. */
export function portableId(given: string): string {
  return /^[A-Za-z0-9]{16}$/.test(given) ? given : hash('sha256', given).slice(0, 16);
}

/** Finds the workflow that a reference means: by its id, or else by its name or that of its file. */
export function finderAmong(workflows: Workflow[]): (reference: string, name?: string) => Workflow | undefined {
  const index = (keyOf: (workflow: Workflow) => string | undefined): Map<string | undefined, Workflow[]> =>
    Map.groupBy(workflows, keyOf);
  const [byId, byName, byFile] = [index(({ id }) => id), index(({ name }) => name), index(({ file }) => stemOf(file))];
  return (reference, name) => {
    const unidentified = name === undefined ? undefined : byName.get(name)?.filter(({ id }) => id === undefined);
    const found = byId.get(reference) ?? byName.get(reference) ?? byFile.get(reference) ?? unidentified ?? [];
    if (found.length > 1)
      throw new Error(`"${reference}" may mean the workflow in ${found[0]!.file} or that in ${found[1]!.file}`);
    return found[0];
  };
}

function withCallee(node: WorkflowNode, resolve: Resolve): WorkflowNode {
  const given = node.parameters.workflowId;
  const value = isObject(given) ? given.value : given;
  const isFixed = typeof value === 'number' || (typeof value === 'string' && value !== '' && !value.startsWith('='));
  if (!CALLER.test(node.type) || !isFixed || (node.parameters.source ?? 'database') !== 'database') return node;
  const name = isObject(given) && typeof given.cachedResultName === 'string' ? given.cachedResultName : undefined;
  const id = resolve(String(value), name);
  return { ...node, parameters: { ...node.parameters, workflowId: isObject(given) ? { ...given, value: id } : id } };
}

/** With each fixed reference to another workflow resolved: calls, the error workflow and the allowed callers. */
export function withReferences(workflow: Workflow, resolve: Resolve): Workflow {
  const settings = { ...workflow.settings };
  if (settings.errorWorkflow && settings.errorWorkflow !== 'DEFAULT')
    settings.errorWorkflow = resolve(settings.errorWorkflow);
  settings.callerIds &&= settings.callerIds.replace(/[^\s,]+/g, (id) => resolve(id));
  return { ...workflow, settings, nodes: workflow.nodes.map((node) => withCallee(node, resolve)) };
}

/** The workflows that its enabled nodes call. */
export function calleesOf({ nodes }: Workflow): string[] {
  const ids = new Set<string>();
  for (const node of nodes) if (!node.disabled) withCallee(node, (id) => (ids.add(id), id));
  return [...ids];
}

type Reference = NonNullable<WorkflowNode['credentials']>[string];

export function withCredentials(
  workflow: Workflow,
  change: (type: string, reference: Reference) => Reference,
): Workflow {
  const nodes = workflow.nodes.map((node) => {
    const references = Object.entries(node.credentials ?? {}).map(
      ([type, reference]) => [type, change(type, reference)] as const,
    );
    return node.credentials ? { ...node, credentials: Object.fromEntries(references) } : node;
  });
  return { ...workflow, nodes };
}

/** A credential is found by its type and name, or by an id that the server knows. One that is not there has no id. */
export function linkCredentials(workflow: Workflow, known: CredentialName[]): Workflow {
  return withCredentials(workflow, (type, { id, name }) => {
    const ofType = known.filter((each) => each.type === type);
    const namesakes = ofType.filter((each) => each.name === name);
    const found = namesakes.length === 1 ? namesakes[0] : ofType.find((each) => each.id === id);
    return found ? { id: found.id, name: found.name } : { name };
  });
}
