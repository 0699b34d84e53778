import { Catalog, type PreparedWorkflow } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';

export interface Dependent {
  id: string;
  name: string;
  active: boolean;
}

export interface Callee extends Pick<Dependent, 'id' | 'name'> {
  published: boolean;
  hasUnpublishedChanges: boolean;
}

/** Names the workflows whose runs would fail without a credential or another workflow, and what one workflow needs. */
@Injectable()
export class Dependents {
  constructor(private readonly catalog: Catalog) {}

  ofCredential(id: string): Promise<Dependent[]> {
    return this.#where(({ snapshot }) =>
      snapshot.nodes.some(
        ({ credentials = {}, disabled }) => !disabled && Object.values(credentials).some((each) => each.id === id),
      ),
    );
  }

  ofWorkflow(id: string): Promise<Dependent[]> {
    return this.#where(
      (other) =>
        other.snapshot.workflowId !== id &&
        (other.settings.errorWorkflow === id || other.enabledNodes().some(({ traits }) => traits.calls === id)),
    );
  }

  /** At any depth, nearest first, by their drafts. */
  async calleesOf(root: PreparedWorkflow): Promise<Callee[]> {
    const calledBy = (workflow: PreparedWorkflow): string[] =>
      workflow.enabledNodes().flatMap(({ traits }) => traits.calls ?? []);
    const ids = new Set(calledBy(root));
    const callees: Callee[] = [];
    for (const id of ids) {
      const value = id === root.snapshot.workflowId ? undefined : (await this.catalog.workflows.get(id))?.value;
      if (!value) continue;
      const { name, activeVersionId, hasUnpublishedChanges = false } = value;
      callees.push({ id, name, published: activeVersionId !== null, hasUnpublishedChanges });
      for (const next of calledBy(this.catalog.draftOf(id, value))) ids.add(next);
    }
    return callees;
  }

  async credentialsOf({ snapshot }: PreparedWorkflow): Promise<Pick<Dependent, 'id' | 'name'>[]> {
    const ids = snapshot.nodes.flatMap(({ credentials = {} }) =>
      Object.values(credentials).flatMap(({ id }) => id ?? []),
    );
    const found = await Promise.all(Array.from(new Set(ids), (id) => this.catalog.credentials.get(id)));
    return found.flatMap((stored) => (stored ? [{ id: stored.id, name: stored.value.name }] : []));
  }

  async #where(depends: (workflow: PreparedWorkflow) => boolean): Promise<Dependent[]> {
    const found: Dependent[] = [];
    for await (const { id, value } of this.catalog.workflows.scan()) {
      if (value.isArchived || !depends(await this.catalog.snapshot(value.live))) continue;
      found.push({ id, name: value.name, active: value.activeVersionId !== null });
    }
    return found;
  }
}
