import { Catalog, claimsOf, type PreparedWorkflow, type Stored, type WorkflowDocument } from '@millrace/catalog';
import type { Definition } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { type Claims, newDates, required, update } from '../documents.ts';
import { takenRoutes } from './problems.ts';
import { Registrations } from './registrations.ts';

type Change = (before: WorkflowDocument, revision: number) => WorkflowDocument | Promise<WorkflowDocument>;

const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

/** The order of a node's own keys means nothing. Within its parameters it may. */
export function graphText({ nodes, connections }: Definition): string {
  return JSON.stringify([nodes.map((node) => Object.entries(node).sort(byKey)), connections]);
}

function contentOf(workflow: Definition & { name: string }): string {
  const settings = Object.entries(workflow.settings).filter(([, value]) => value !== null && value !== undefined);
  return JSON.stringify([workflow.name, settings.sort(byKey)]) + graphText(workflow);
}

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

  constructor(
    private readonly catalog: Catalog,
    private readonly registrations: Registrations,
  ) {}

  get(id: string): Promise<Stored<WorkflowDocument>> {
    return required(this.catalog.workflows, id);
  }

  async draft(id: string): Promise<PreparedWorkflow> {
    return this.catalog.draftOf(id, (await this.get(id)).value);
  }

  /** Resolves when the change is in effect in every process. */
  async change(id: string, change: Change): Promise<Stored<WorkflowDocument>> {
    let replaced: WorkflowDocument;
    const changed = await this.changeDraft(id, async (before, revision) => {
      const after = await change((replaced = before), revision);
      const isUnpublished = before.activeVersionId !== null && after.activeVersionId === null;
      return isUnpublished ? this.withLiveDraft(id, after) : after;
    });
    await this.catalog.announce();
    await this.registrations.unregisterRest(replaced!, changed.value);
    return changed;
  }

  /** For a change that production does not see. */
  changeDraft(id: string, change: Change): Promise<Stored<WorkflowDocument>> {
    const apply: Change = async (before, revision) => {
      const after = await change(before, revision);
      const { snapshot } = await this.catalog.snapshot(after.live);
      return {
        ...after,
        hasUnpublishedChanges: contentOf(after) !== contentOf(snapshot),
        updatedAt: newDates().updatedAt,
      };
    };
    return update(this.catalog.workflows, id, apply, this.#routes);
  }

  /** A workflow that is not published has no routes, and calls run its draft. */
  async withLiveDraft(id: string, workflow: WorkflowDocument): Promise<WorkflowDocument> {
    const draft = await this.catalog.keep(this.catalog.draftOf(id, workflow));
    return { ...workflow, live: draft.id, routes: [], watchedSince: undefined, triggerCount: 0 };
  }
}
