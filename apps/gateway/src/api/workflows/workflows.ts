import { Catalog, claimsOf, type PreparedWorkflow, type Stored, type WorkflowDocument } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { type Claims, newDates, required, update } from '../documents.ts';
import { takenRoutes } from './problems.ts';

export function requireUnarchived({ isArchived }: WorkflowDocument): void {
  if (isArchived) throw new ApiError(400, 'archived', 'The workflow is archived. Unarchive it first');
}

/** Every change of a stored workflow goes through here, which keeps what production runs in step with it. */
@Injectable()
export class Workflows {
  readonly #routes: Claims<WorkflowDocument> = {
    of: (workflow, id) => claimsOf(id, workflow),
    refusal: async ({ live }) => {
      const problems = await takenRoutes(await this.catalog.snapshot(live), this.catalog);
      return ApiError.listing(409, 'route_taken', 'The workflow cannot be published', problems);
    },
  };

  constructor(private readonly catalog: Catalog) {}

  get(id: string): Promise<Stored<WorkflowDocument>> {
    return required(this.catalog.workflows, id);
  }

  /** Resolves when the change is in effect in every process. */
  async change(
    id: string,
    change: (before: WorkflowDocument) => WorkflowDocument | Promise<WorkflowDocument>,
  ): Promise<Stored<WorkflowDocument>> {
    const apply = async (before: WorkflowDocument): Promise<WorkflowDocument> => {
      const after = { ...(await change(before)), updatedAt: newDates().updatedAt };
      return after.activeVersionId === null ? this.withLiveDraft(id, after) : after;
    };
    const changed = await update(this.catalog.workflows, id, apply, this.#routes);
    await this.catalog.announce();
    return changed;
  }

  draftOf(
    workflowId: string,
    { versionId, name, nodes, connections, settings, activeVersionId }: WorkflowDocument,
  ): PreparedWorkflow {
    return this.catalog.prepare({
      workflowId,
      versionId,
      name,
      active: activeVersionId !== null,
      nodes,
      connections,
      settings,
    });
  }

  /** A workflow that is not published has no routes, and calls run its draft. */
  async withLiveDraft(id: string, workflow: WorkflowDocument): Promise<WorkflowDocument> {
    const draft = await this.catalog.keep(this.draftOf(id, workflow));
    return { ...workflow, live: draft.id, routes: [], watchedSince: undefined, triggerCount: 0 };
  }
}
