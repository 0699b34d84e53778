import { randomUUID } from 'node:crypto';
import { Catalog, type Stored, type VersionDocument } from '@millrace/catalog';
import type { Definition } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { notFound } from '../api-error.ts';
import { newDates, update, write } from '../documents.ts';

const COUNTER_DIGITS = 8;

const keyOf = (workflowId: string, versionId: string): string => `${workflowId}/${versionId}`;

/** The history of each workflow's nodes and connections. */
@Injectable()
export class Versions {
  constructor(private readonly catalog: Catalog) {}

  /** Gives the new id: a UUID that begins with the counter, so that ids sort by age. */
  async add(workflowId: string, counter: number, { nodes, connections }: Definition): Promise<string> {
    const versionId = counter.toString(16).padStart(COUNTER_DIGITS, '0') + randomUUID().slice(COUNTER_DIGITS);
    const version = { versionId, counter, name: null, description: null, nodes, connections, ...newDates() };
    await write(this.catalog.versions, keyOf(workflowId, versionId), 0, version);
    return versionId;
  }

  async get(workflowId: string, versionId: string): Promise<VersionDocument> {
    const stored = await this.catalog.versions.get(keyOf(workflowId, versionId));
    if (!stored) throw notFound('version', versionId);
    return stored.value;
  }

  async label(workflowId: string, versionId: string, name?: string | null, description?: string | null): Promise<void> {
    await update(this.catalog.versions, keyOf(workflowId, versionId), (version) => ({
      ...version,
      name: name ?? version.name,
      description: description ?? version.description,
      updatedAt: newDates().updatedAt,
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

  async removeAll(workflowId: string): Promise<void> {
    for await (const { id } of this.newestFirst(workflowId)) await this.catalog.versions.remove(id);
  }
}
