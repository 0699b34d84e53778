import { randomUUID } from 'node:crypto';
import { Catalog, type Stored, type WorkflowDocument } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import type { JsonObject, WorkflowNode } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { newDates, newId, write } from '../documents.ts';
import { READ_ONLY_KEYS, type WorkflowBody } from './schemas.ts';
import { importStaticData } from './static-data.ts';
import { newVersionId, Versions } from './versions.ts';
import { graphText, requireUnarchived, Workflows } from './workflows.ts';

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

/** The history gets one version for this much editing, and not one for each autosave. */
const RECORD_AFTER_MS = 10 * 60_000;

export interface SaveOptions {
  /** The `versionId` or the `revision` that the caller has read. */
  expected?: string;
  /** Callers of an unpublished workflow go on running what they ran. */
  draftOnly?: boolean;
  /** Settings that the body lacks are removed. A pause stays. */
  replacesSettings?: boolean;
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
      versionId: newVersionId(1),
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
    const value = await this.workflows.withLiveDraft(id, await this.versions.record(id, draft));
    if (body.staticData) await importStaticData(this.storage, id, body.staticData);
    await write(this.catalog.workflows, id, 0, value);
    return { id, revision: 1, value };
  }

  /** A published version goes on serving. */
  async save(
    id: string,
    body: WorkflowBody,
    { expected, draftOnly, replacesSettings }: SaveOptions = {},
  ): Promise<Stored<WorkflowDocument>> {
    let recorded: string | undefined;
    const saved = await this.workflows[draftOnly ? 'changeDraft' : 'change'](id, async (before, revision) => {
      // Another save has come between, so the version of the try before never was the draft.
      if (recorded) await this.versions.remove(id, recorded);
      requireUnarchived(before);
      if (expected !== undefined && expected !== before.versionId && expected !== String(revision)) {
        throw new ApiError(
          409,
          'stale',
          `The workflow has changed: its versionId is now ${before.versionId}, and its revision ${revision}`,
        );
      }
      const draft: WorkflowDocument = {
        ...before,
        name: body.name,
        description: body.description === undefined ? before.description : body.description,
        nodes: this.#withIds(body.nodes, before.nodes),
        connections: body.connections,
        settings: { ...(replacesSettings ? { paused: before.settings.paused } : before.settings), ...body.settings },
        kept: { ...before.kept, ...keptOf(body) },
      };
      const versioned = await this.#versioned(id, before, draft, draftOnly);
      recorded = versioned.versionId === before.versionId ? undefined : versioned.versionId;
      return draftOnly || draft.activeVersionId !== null ? versioned : this.workflows.withLiveDraft(id, versioned);
    });
    if (body.staticData) await importStaticData(this.storage, id, body.staticData);
    return saved;
  }

  async #versioned(
    id: string,
    before: WorkflowDocument,
    draft: WorkflowDocument,
    isAutosave = false,
  ): Promise<WorkflowDocument> {
    if (graphText(draft) === graphText(before)) return isAutosave ? draft : this.versions.recordIfNew(id, draft);
    const since = before.unrecordedSince;
    const goesOn = isAutosave && since !== undefined && Date.now() - since < RECORD_AFTER_MS;
    if (!goesOn) await this.versions.recordIfNew(id, before);
    const versionCounter = before.versionCounter + (goesOn ? 0 : 1);
    const next = {
      ...draft,
      versionCounter,
      versionId: newVersionId(versionCounter),
      unrecordedSince: goesOn ? since : Date.now(),
    };
    return isAutosave ? next : this.versions.record(id, next);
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
