import { randomUUID } from 'node:crypto';
import { Catalog, type Stored, type WorkflowDocument } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import type { Definition, JsonObject, WorkflowNode } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { newDates, newId, write } from '../documents.ts';
import { READ_ONLY_KEYS, type WorkflowBody } from './schemas.ts';
import { importStaticData } from './static-data.ts';
import { Versions } from './versions.ts';
import { requireUnarchived, Workflows } from './workflows.ts';

function keptOf(body: WorkflowBody): JsonObject {
  const {
    name: _name,
    description: _text,
    nodes: _nodes,
    connections: _edges,
    settings: _settings,
    staticData: _data,
    ...rest
  } = body;
  return Object.fromEntries(Object.entries(rest).filter(([key]) => !READ_ONLY_KEYS.has(key))) as JsonObject;
}

/** The order of a node's own keys means nothing. Within its parameters it may. */
function graphText({ nodes, connections }: Definition): string {
  const sorted = nodes.map((node) => Object.entries(node).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify([sorted, connections]);
}

/** Saves what people send as a workflow. */
@Injectable()
export class Drafts {
  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly workflows: Workflows,
    private readonly versions: Versions,
  ) {}

  async create(body: WorkflowBody, id = newId()): Promise<Stored<WorkflowDocument>> {
    const definition = { nodes: this.#withIds(body.nodes, []), connections: body.connections, settings: body.settings };
    const draft: WorkflowDocument = {
      name: body.name,
      description: body.description ?? null,
      ...definition,
      versionId: await this.versions.add(id, 1, definition),
      versionCounter: 1,
      activeVersionId: null,
      isArchived: false,
      live: '',
      routes: [],
      triggerCount: 0,
      tagIds: [],
      kept: keptOf(body),
      ...newDates(),
    };
    const value = await this.workflows.withLiveDraft(id, draft);
    if (body.staticData) await importStaticData(this.storage, id, body.staticData);
    await write(this.catalog.workflows, id, 0, value);
    return { id, revision: 1, value };
  }

  /** With `expected`, only over that version. A published version goes on serving. */
  async save(id: string, body: WorkflowBody, expected?: string): Promise<Stored<WorkflowDocument>> {
    const saved = await this.workflows.change(id, async (before) => {
      requireUnarchived(before);
      if (expected !== undefined && expected !== before.versionId) {
        throw new ApiError(409, 'stale', `The workflow has changed: its versionId is now ${before.versionId}`);
      }
      const draft: WorkflowDocument = {
        ...before,
        name: body.name,
        description: body.description === undefined ? before.description : body.description,
        nodes: this.#withIds(body.nodes, before.nodes),
        connections: body.connections,
        settings: { ...before.settings, ...body.settings },
        kept: { ...before.kept, ...keptOf(body) },
      };
      if (graphText(draft) !== graphText(before))
        draft.versionId = await this.versions.add(id, ++draft.versionCounter, draft);
      return draft;
    });
    if (body.staticData) await importStaticData(this.storage, id, body.staticData);
    return saved;
  }

  /** A node that comes without ids keeps those of its namesake, so saving the same file again changes no URL. */
  #withIds(nodes: WorkflowNode[], before: WorkflowNode[]): WorkflowNode[] {
    const namesakes = new Map(before.map((node) => [node.name, node]));
    return nodes.map((node) => {
      const old = namesakes.get(node.name);
      const id = node.id || old?.id || randomUUID();
      if (!this.catalog.nodeTypes.get(node.type)?.webhook) return { ...node, id };
      return { ...node, id, webhookId: node.webhookId || old?.webhookId || randomUUID() };
    });
  }
}
