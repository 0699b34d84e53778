import { Catalog, Shelf } from '@millrace/catalog';
import { executionOf, OPEN_STATUSES } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { Executions } from '../executions/executions.ts';
import { Stops } from '../executions/stops.ts';
import { Versions } from './versions.ts';
import { Workflows } from './workflows.ts';

const BESIDE_DRAFTS = ['listener', 'results', 'sample'] as const;

@Injectable()
export class WorkflowRemoval {
  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly workflows: Workflows,
    private readonly versions: Versions,
    private readonly executions: Executions,
    private readonly stops: Stops,
  ) {}

  /** It is archived first and goes last, so nothing new starts meanwhile, and a removal that is cut short can be repeated. */
  async remove(workflowId: string, force: boolean): Promise<void> {
    const unfinished = { workflowId, statuses: [...OPEN_STATUSES] };
    await this.workflows.change(workflowId, async (workflow) => {
      if (workflow.activeVersionId !== null)
        throw new ApiError(409, 'published', 'The workflow is published. Unpublish it first');
      if (!force && (await this.#hasUnfinished(workflowId))) {
        throw new ApiError(
          409,
          'unfinished',
          'The workflow has unfinished executions. Wait, stop them, or add ?force=true',
        );
      }
      return { ...workflow, isArchived: true };
    });
    if (force) await this.stops.stopAll(unfinished);
    for await (const rows of this.executions.pages({ workflowId }))
      await this.storage.executions.remove(rows.map(({ id }) => id));
    await Promise.all([
      this.storage.staticData.remove(workflowId),
      this.storage.cells.remove(workflowId),
      this.storage.keys.remove(`${workflowId}/`),
    ]);
    for (const shelf of BESIDE_DRAFTS.map((kind) => new Shelf(this.storage.documents, kind))) {
      await shelf.remove(workflowId);
      for await (const { id } of shelf.scan({ prefix: `${workflowId}/` })) await shelf.remove(id);
    }
    await this.catalog.workflows.remove(workflowId);
    await this.versions.removeAll(workflowId);
  }

  /** A detached job belongs to its caller's execution, whichever workflow it runs. */
  async #hasUnfinished(workflowId: string): Promise<boolean> {
    const statuses = [...OPEN_STATUSES];
    if ((await this.storage.executions.list({ workflowId, statuses }, 1)).length > 0) return true;
    for await (const jobs of this.executions.pages({ unlisted: true, statuses })) {
      const callers = await Promise.all(jobs.map(({ id }) => this.storage.row(executionOf(id))));
      if (callers.some((row) => row?.workflowId === workflowId)) return true;
    }
    return false;
  }
}
