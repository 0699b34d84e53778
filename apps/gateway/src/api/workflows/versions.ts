import { randomUUID } from 'node:crypto';
import { Catalog, type Stored, type VersionDocument, type WorkflowDocument } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';
import { notFound } from '../api-error.ts';
import { newDates, update, write } from '../documents.ts';

const COUNTER_DIGITS = 8;

const keyOf = (workflowId: string, versionId: string): string => `${workflowId}/${versionId}`;

/** A UUID that begins with the counter, so that ids sort by age. */
export function newVersionId(counter: number): string {
  return counter.toString(16).padStart(COUNTER_DIGITS, '0') + randomUUID().slice(COUNTER_DIGITS);
}

function versionOf({
  versionId,
  versionCounter: counter,
  nodes,
  connections,
  updatedAt,
}: WorkflowDocument): VersionDocument {
  return { versionId, counter, name: null, description: null, nodes, connections, createdAt: updatedAt, updatedAt };
}

/** The history of each workflow's nodes and connections. */
@Injectable()
export class Versions {
  constructor(private readonly catalog: Catalog) {}

  /** Puts the draft into the history. Doing so twice is harmless. */
  async record(workflowId: string, draft: WorkflowDocument): Promise<WorkflowDocument> {
    await write(this.catalog.versions, keyOf(workflowId, draft.versionId), 0, { ...versionOf(draft), ...newDates() });
    return { ...draft, unrecordedSince: undefined };
  }

  async recordIfNew(workflowId: string, draft: WorkflowDocument): Promise<WorkflowDocument> {
    return draft.unrecordedSince === undefined ? draft : this.record(workflowId, draft);
  }

  async get(workflowId: string, versionId: string): Promise<VersionDocument> {
    const stored = await this.catalog.versions.get(keyOf(workflowId, versionId));
    if (stored) return stored.value;
    const draft = (await this.catalog.workflows.get(workflowId))?.value;
    if (draft?.versionId !== versionId) throw notFound('version', versionId);
    return versionOf(draft);
  }

  async notePublished(
    workflowId: string,
    versionId: string,
    name?: string | null,
    description?: string | null,
  ): Promise<void> {
    await update(this.catalog.versions, keyOf(workflowId, versionId), (version) => ({
      ...version,
      name: name ?? version.name,
      description: description ?? version.description,
      publishedAt: newDates().updatedAt,
      updatedAt: name || description ? newDates().updatedAt : version.updatedAt,
    }));
  }

  newestFirst(workflowId: string, after?: string): AsyncGenerator<Stored<VersionDocument>> {
    const prefix = keyOf(workflowId, '');
    return this.catalog.versions.scan({
      prefix,
      after: after?.startsWith(prefix) ? after : undefined,
      descending: true,
    });
  }

  async remove(workflowId: string, versionId: string): Promise<void> {
    await this.catalog.versions.remove(keyOf(workflowId, versionId));
  }

  async removeAll(workflowId: string): Promise<void> {
    for await (const { id } of this.newestFirst(workflowId)) await this.catalog.versions.remove(id);
  }
}
