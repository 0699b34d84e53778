import { Catalog, type Stored, type VersionDocument, type WorkflowDocument } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { PROJECT_ID } from '../project.ts';
import { Tags } from '../tags/tags.ts';
import { exportStaticData } from './static-data.ts';
import { Versions } from './versions.ts';

/** It has whatever unknown keys the workflow came with. */
export type WorkflowView = Record<string, unknown>;

export function historyView(
  { versionId, name, description, createdAt, updatedAt, publishedAt }: VersionDocument,
  workflowId: string,
): object {
  return {
    versionId,
    workflowId,
    authors: 'Owner',
    name,
    description,
    createdAt,
    updatedAt,
    publishedAt: publishedAt ?? null,
  };
}

export function versionView(version: VersionDocument, workflowId: string): object {
  return { ...historyView(version, workflowId), nodes: version.nodes, connections: version.connections };
}

@Injectable()
export class WorkflowViews {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly versions: Versions,
    private readonly tags: Tags,
  ) {}

  async of(
    { id, revision, value }: Stored<WorkflowDocument>,
    { excludePinnedData = false } = {},
  ): Promise<WorkflowView> {
    const {
      live,
      routes: _routes,
      watchedSince: _since,
      unrecordedSince: _unrecorded,
      tagIds,
      kept,
      ...fields
    } = value;
    const [published, staticData, tags] = await Promise.all([
      value.activeVersionId === null ? null : this.versions.get(id, value.activeVersionId),
      exportStaticData(this.storage, id),
      this.tags.existing(tagIds),
    ]);
    return {
      id,
      revision,
      hasUnpublishedChanges: false,
      ...fields,
      active: published !== null,
      activeVersion: published && {
        ...versionView(published, id),
        settings: (await this.catalog.snapshot(live)).settings,
      },
      staticData,
      tags,
      shared: [{ role: 'workflow:owner', workflowId: id, projectId: PROJECT_ID }],
      pinData: null,
      meta: null,
      nodeGroups: [],
      ...kept,
      ...(excludePinnedData && { pinData: undefined }),
    };
  }
}
