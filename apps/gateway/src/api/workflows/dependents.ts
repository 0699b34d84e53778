import { Catalog, type PreparedWorkflow } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';

export interface Dependent {
  id: string;
  name: string;
  active: boolean;
}

/** Names the workflows whose runs would fail without a credential or another workflow. */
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

  async #where(depends: (workflow: PreparedWorkflow) => boolean): Promise<Dependent[]> {
    const found: Dependent[] = [];
    for await (const { id, value } of this.catalog.workflows.scan()) {
      if (value.isArchived || !depends(await this.catalog.snapshot(value.live))) continue;
      found.push({ id, name: value.name, active: value.activeVersionId !== null });
    }
    return found;
  }
}
