import { hash } from 'node:crypto';
import { type Cipher, type CredentialType, credentialTypes, typeDefinedBy, withDefaults } from '@millrace/credentials';
import type { CredentialDefinition, NodeType } from '@millrace/node-kit';
import type { Documents } from '@millrace/storage';
import { type JsonObject, NodeError, type WorkflowNode, type WorkflowSettings } from '@millrace/workflow';
import { LRUCache } from 'lru-cache';
import {
  type CredentialDocument,
  type TagDocument,
  type VariableDocument,
  type VersionDocument,
  WATCH_CLAIM,
  type WorkflowDocument,
} from './documents.ts';
import { Freshness } from './freshness.ts';
import { Grants } from './grants.ts';
import { KeyCheck } from './key-check.ts';
import { type NodeTypes, PreparedWorkflow, type Snapshot } from './prepared-workflow.ts';
import { RouteTable } from './routes.ts';
import { Shelf } from './shelf.ts';

const MOST_CACHED = 20_000;
const SNAPSHOT_ID_LENGTH = 20;

export interface WatchedWorkflow {
  workflow: PreparedWorkflow;
  since: number;
}

type Loads = LRUCache<string, Promise<unknown>>;

function newLoads(): Loads {
  return new LRUCache({ maxSize: MOST_CACHED, sizeCalculation: () => 1 });
}

/** Callers share one load, and a failed one is forgotten. */
function once<T>(loads: Loads, key: string, load: () => Promise<T>): Promise<T> {
  let loading = loads.get(key) as Promise<T> | undefined;
  if (!loading) {
    loads.set(key, (loading = load()));
    loading.catch(() => loads.delete(key));
  }
  return loading;
}

/** Workflows, credentials and variables, as every service reads them: from memory, and never out of date. */
export class Catalog {
  readonly workflows: Shelf<WorkflowDocument>;
  readonly versions: Shelf<VersionDocument>;
  readonly credentials: Shelf<CredentialDocument>;
  readonly tags: Shelf<TagDocument>;
  readonly variables: Shelf<VariableDocument>;
  readonly grants: Grants;
  readonly keyCheck: KeyCheck;
  readonly nodeTypes: NodeTypes;
  /** The generic types, and those that the nodes bring along. */
  readonly credentialTypes: ReadonlyMap<string, CredentialType>;
  readonly #snapshots: Shelf<Snapshot>;
  readonly #prepared = newLoads();
  readonly #freshness: Freshness<Loads>;

  constructor(
    documents: Documents,
    nodeTypes: NodeType[],
    private readonly cipher: Cipher,
  ) {
    this.workflows = new Shelf(documents, 'workflow');
    this.versions = new Shelf(documents, 'version');
    this.credentials = new Shelf(documents, 'credential');
    this.tags = new Shelf(documents, 'tag');
    this.variables = new Shelf(documents, 'variable');
    const defined = nodeTypes
      .flatMap(({ credentials = [] }) => credentials as CredentialDefinition[])
      .map(typeDefinedBy);
    this.credentialTypes = new Map([...credentialTypes, ...defined.map((type) => [type.name, type] as const)]);
    this.grants = new Grants(this.credentials, cipher, this.credentialTypes);
    this.keyCheck = new KeyCheck(documents, this.credentials, cipher);
    this.#snapshots = new Shelf(documents, 'snapshot');
    this.nodeTypes = new Map(nodeTypes.map((type) => [type.description.name, type]));
    this.#freshness = new Freshness(documents, newLoads);
  }

  /** Call after a change that affects running. Resolves when it is in effect in every process. */
  announce(): Promise<void> {
    return this.#freshness.announce();
  }

  prepare(snapshot: Snapshot): PreparedWorkflow {
    const id = hash('sha256', JSON.stringify(snapshot), 'base64url').slice(0, SNAPSHOT_ID_LENGTH);
    return new PreparedWorkflow(id, snapshot, this.nodeTypes);
  }

  draftOf(workflowId: string, document: WorkflowDocument): PreparedWorkflow {
    const { versionId, name, nodes, connections, settings, activeVersionId } = document;
    return this.prepare({
      workflowId,
      versionId,
      name,
      active: activeVersionId !== null,
      nodes,
      connections,
      settings,
    });
  }

  /** What a manual run calls. None for a workflow that is archived or gone. */
  async draft(workflowId: string): Promise<PreparedWorkflow | undefined> {
    const stored = await this.workflows.get(workflowId);
    return stored && !stored.value.isArchived ? this.keep(this.draftOf(workflowId, stored.value)) : undefined;
  }

  /** Stores a snapshot for good, since executions may refer to it. */
  keep(workflow: PreparedWorkflow): Promise<PreparedWorkflow> {
    return once(this.#prepared, workflow.id, async () => {
      await this.#snapshots.put(workflow.id, 0, workflow.snapshot);
      return workflow;
    });
  }

  snapshot(id: string): Promise<PreparedWorkflow> {
    return once(this.#prepared, id, async () => {
      const stored = await this.#snapshots.get(id);
      if (!stored) throw new Error(`The workflow snapshot ${id} is missing from the database`);
      return new PreparedWorkflow(id, stored.value, this.nodeTypes);
    });
  }

  /** What production runs and calls now. None for a workflow that is archived or gone. */
  async live(workflowId: string): Promise<PreparedWorkflow | undefined> {
    return once(await this.#freshness.cache(), `workflow ${workflowId}`, async () => {
      const stored = await this.workflows.get(workflowId);
      return stored && !stored.value.isArchived ? this.snapshot(stored.value.live) : undefined;
    });
  }

  /** The settings that govern a workflow's backlog, which outlasts its being archived. */
  async settingsOf(workflowId: string): Promise<WorkflowSettings> {
    return once(await this.#freshness.cache(), `settings ${workflowId}`, async () => {
      const stored = await this.workflows.get(workflowId);
      return stored ? (await this.snapshot(stored.value.live)).settings : {};
    });
  }

  async routes(): Promise<RouteTable> {
    return once(await this.#freshness.cache(), 'routes', async () => new RouteTable(await this.#claims()));
  }

  /** The ids of the published workflows that start executions of their own. */
  async published(): Promise<Set<string>> {
    return once(await this.#freshness.cache(), 'published', async () => new Set((await this.#claims()).values()));
  }

  async #claims(): Promise<Map<string, string>> {
    return once(await this.#freshness.cache(), 'claims', () => this.workflows.claims());
  }

  /** The published workflows that have triggers for orchestrators to watch. */
  async watched(): Promise<WatchedWorkflow[]> {
    return once(await this.#freshness.cache(), 'watched', async () => {
      const claims = [...(await this.#claims())].filter(([claim]) => claim.startsWith(WATCH_CLAIM));
      const found = claims.map(async ([, id]): Promise<WatchedWorkflow[]> => {
        const { live, watchedSince: since } = (await this.workflows.get(id))?.value ?? {};
        return since === undefined ? [] : [{ workflow: await this.snapshot(live!), since }];
      });
      return (await Promise.all(found)).flat();
    });
  }

  /** `$vars`. */
  async variableValues(): Promise<Record<string, string>> {
    return once(await this.#freshness.cache(), 'variables', async () => {
      const all = await Array.fromAsync(this.variables.scan());
      return Object.fromEntries(all.map(({ value }) => [value.key, value.value]));
    });
  }

  /** The decrypted data of the credential that a node names for this type. */
  async credentialOf(node: Pick<WorkflowNode, 'credentials'>, type: string): Promise<JsonObject> {
    const { id, name } = node.credentials?.[type] ?? {};
    if (!id) throw new NodeError(`The node needs a credential of type ${type}`);
    return once(await this.#freshness.cache(), `credential ${type} ${id}`, async () => {
      const stored = await this.credentials.get(id);
      if (stored?.value.type !== type)
        throw new NodeError(`There is no ${type} credential "${name ?? id}" with the id ${id}`);
      return withDefaults(this.credentialTypes.get(type)?.definition, this.cipher.decrypt(stored.value.sealed, id));
    });
  }
}
