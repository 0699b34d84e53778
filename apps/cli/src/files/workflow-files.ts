import { basename, dirname, extname, resolve } from 'node:path';
import { type Definition, definitionSchema, isObject, type Json, type JsonObject, messageOf } from '@millrace/workflow';
import { conforming, filesAt, jsonIn, readText } from './text.ts';

export const TEST_FILE = /\.test\.(?:ya?ml|json)$/i;

export interface Workflow extends Definition {
  id?: string;
  name: string;
  description?: string;
  /** Unset when the file does not say. */
  active?: boolean;
  isArchived?: boolean;
  /** Where it comes from, another version than this is in production. */
  hasUnpublishedChanges?: boolean;
  tags?: string[];
  pinData?: JsonObject;
  staticData?: Json;
  /** The file or the server that it comes from. */
  file: string;
}

export interface WorkflowFile {
  file: string;
  workflows: Workflow[];
  /** Why the file, or an entry of its list, is no workflow. */
  problems: string[];
}

/** One workflow, a list, a page of the API, or a template with the workflow inside. */
function entriesOf(content: Json): Json[] {
  if (Array.isArray(content)) return content;
  if (!isObject(content) || 'nodes' in content) return [content];
  const inner = content.data ?? content.workflows ?? content.workflow;
  return typeof inner === 'object' && inner !== null ? entriesOf(inner) : [content];
}

/** Older exports name a credential by text alone, and generated ones leave things out. */
function mended(node: Json): Json {
  if (!isObject(node)) return node;
  const given = Object.fromEntries(Object.entries(node).filter(([, value]) => value !== null));
  if (typeof given.typeVersion === 'string') given.typeVersion = Number(given.typeVersion);
  if (isObject(given.credentials)) {
    const references = Object.entries(given.credentials).map(([type, name]) => [
      type,
      typeof name === 'string' ? { name } : name,
    ]);
    given.credentials = Object.fromEntries(references) as JsonObject;
  }
  return { ...given, position: given.position ?? [0, 0] };
}

/** n8n keeps the connections of some deleted nodes. Nothing can come over them. */
function withoutStale(connections: Json, nodes: Json[]): Json {
  if (!isObject(connections)) return connections;
  const names = new Set(nodes.map((node) => isObject(node) && node.name));
  const fed = new Set(
    Object.entries(connections).flatMap(([from, kinds]) => (names.has(from) ? [] : targetsIn(kinds))),
  );
  for (const [from, kinds] of Object.entries(connections))
    if (names.has(from)) for (const to of targetsIn(kinds)) fed.delete(to);
  // A node that only a missing one feeds is a sign of a misspelt name, which is for the schema to report.
  const isMisspelt = [...fed].some((to) => names.has(to));
  return isMisspelt ? connections : Object.fromEntries(Object.entries(connections).filter(([from]) => names.has(from)));
}

function targetsIn(kinds: Json): Json[] {
  const targets: unknown[] = Object.values(isObject(kinds) ? kinds : {}).flat(2);
  return targets.flatMap((target) => (isObject(target) ? [target.node ?? null] : []));
}

/** What is copied from the canvas has only nodes and connections. */
export function toWorkflow(entry: Json, file: string, fallbackName: string): Workflow {
  if (!isObject(entry) || !Array.isArray(entry.nodes)) throw new Error('It is no workflow: it has no list of "nodes"');
  const { id, name, description, active, isArchived, tags, pinData, staticData, versionId, activeVersionId } = entry;
  const nodes = entry.nodes.map(mended);
  return {
    ...conforming(definitionSchema, {
      nodes,
      connections: withoutStale(entry.connections ?? {}, nodes),
      settings: entry.settings ?? {},
    }),
    id: (typeof id === 'string' && id) || typeof id === 'number' ? String(id) : undefined,
    name: (typeof name === 'string' && name) || fallbackName,
    description: (typeof description === 'string' && description) || undefined,
    active: typeof active === 'boolean' ? active : undefined,
    isArchived: isArchived === true,
    hasUnpublishedChanges:
      entry.hasUnpublishedChanges === true || Boolean(versionId && activeVersionId && versionId !== activeVersionId),
    tags: Array.isArray(tags)
      ? tags.map((tag) => (isObject(tag) ? tag.name : tag)).filter((tag) => typeof tag === 'string')
      : undefined,
    pinData: isObject(pinData) ? pinData : undefined,
    staticData: staticData ?? undefined,
    file,
  };
}

export function stemOf(file: string): string {
  return basename(file, extname(file));
}

export function workflowsIn(entries: Json[], file: string): WorkflowFile {
  const found: WorkflowFile = { file, workflows: [], problems: [] };
  for (const [index, entry] of entries.entries()) {
    const isAlone = entries.length === 1;
    try {
      found.workflows.push(toWorkflow(entry, file, isAlone ? stemOf(file) : `${stemOf(file)} ${index + 1}`));
    } catch (error) {
      const named = isObject(entry) && typeof entry.name === 'string' ? ` ("${entry.name}")` : '';
      found.problems.push(isAlone ? messageOf(error) : `Entry ${index + 1}${named}: ${messageOf(error)}`);
    }
  }
  return found;
}

/** Never throws. */
export function readWorkflowFile(file: string): WorkflowFile {
  try {
    const entries = entriesOf(jsonIn(readText(file)));
    if (!entries.some((entry) => isObject(entry) && 'nodes' in entry))
      throw new Error('It is no workflow: it has no list of "nodes"');
    return workflowsIn(entries, file);
  } catch (error) {
    return { file, workflows: [], problems: [messageOf(error)] };
  }
}

export function workflowFilesAt(paths: string[], depth?: number): string[] {
  return filesAt(paths, (name) => /\.json$/i.test(name) && !TEST_FILE.test(name), depth);
}

/** The others that a workflow may call: those in the folder at any depth, or else those beside its file. */
export function workflowsAround({ file, id }: Workflow, folder?: string): Workflow[] {
  return (folder ? workflowFilesAt([folder]) : workflowFilesAt([dirname(file)], 1))
    .filter((each) => resolve(each) !== resolve(file))
    .flatMap((each) => readWorkflowFile(each).workflows)
    .filter((other) => id === undefined || other.id !== id);
}

export function readOneWorkflow(file: string): Workflow {
  const { workflows, problems } = readWorkflowFile(file);
  if (problems[0]) throw new Error(problems[0].startsWith('Cannot read') ? problems[0] : `${file}: ${problems[0]}`);
  if (workflows.length > 1) throw new Error(`${file} holds ${workflows.length} workflows. Give a file with one`);
  return workflows[0]!;
}
