import {
  Catalog,
  type PreparedWorkflow,
  routesOf,
  sourcesOf,
  type Stored,
  type WorkflowDocument,
} from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Disk } from '@millrace/node-kit';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError, type Problem } from '../api-error.ts';
import { problemsOf, productionTriggers, settingsProblems, takenRoutes } from './problems.ts';
import { Registrations } from './registrations.ts';
import type { FlowControl, PublishBody } from './schemas.ts';
import { Versions } from './versions.ts';
import { requireUnarchived, Workflows } from './workflows.ts';

function watchesOf(workflow: PreparedWorkflow): string {
  const watches = [...workflow.triggers('watch'), ...sourcesOf(workflow)].map(({ node, parameters }) => [
    node.name,
    node.type,
    parameters,
    node.credentials,
  ]);
  return JSON.stringify([workflow.timezone(''), watches]);
}

/** One write swaps a workflow's version and its routes together, so no request falls between the old and the new. */
@Injectable()
export class Publisher {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly workflows: Workflows,
    private readonly versions: Versions,
    private readonly registrations: Registrations,
  ) {}

  async publish(id: string, { versionId, name, description }: PublishBody = {}): Promise<Stored<WorkflowDocument>> {
    const published = await this.workflows.change(id, async (workflow) => {
      const candidate = await this.#candidate(id, workflow, versionId);
      const problems = await problemsOf(candidate, this.catalog, new Disk(this.config));
      if (problems.length > 0) {
        problems.push(...(await takenRoutes(candidate, this.catalog)));
        throw ApiError.listing(400, 'not_publishable', 'The workflow cannot be published', problems);
      }
      await this.registrations.register(candidate);
      await this.catalog.keep(candidate);
      return {
        ...(await this.versions.recordIfNew(id, workflow)),
        activeVersionId: candidate.snapshot.versionId,
        live: candidate.id,
        routes: routesOf(candidate).map(({ claim }) => claim),
        watchedSince: await this.#watchedSince(workflow, candidate),
        triggerCount: productionTriggers(candidate).length,
      };
    });
    await this.versions.notePublished(id, published.value.activeVersionId!, name, description);
    return published;
  }

  /** Changes these settings in production, whatever else the draft holds. */
  setFlowControl(id: string, settings: FlowControl): Promise<Stored<WorkflowDocument>> {
    return this.workflows.change(id, async (workflow) => {
      const { snapshot } = await this.catalog.snapshot(workflow.live);
      const live = this.catalog.prepare({ ...snapshot, settings: { ...snapshot.settings, ...settings } });
      const problems = settingsProblems(live).filter(({ path }) => path.slice('settings.'.length) in settings);
      if (problems.length > 0) throw ApiError.listing(400, 'invalid', 'The request is not valid', problems);
      await this.catalog.keep(live);
      return { ...workflow, settings: { ...workflow.settings, ...settings }, live: live.id };
    });
  }

  async dryRun(id: string, { versionId }: PublishBody): Promise<Problem[]> {
    const candidate = await this.#candidate(id, (await this.workflows.get(id)).value, versionId);
    return [
      ...(await problemsOf(candidate, this.catalog, new Disk(this.config))),
      ...(await takenRoutes(candidate, this.catalog)),
    ];
  }

  /** A change elsewhere in the workflow leaves its schedules running as they were. */
  async #watchedSince(
    { live, watchedSince }: WorkflowDocument,
    candidate: PreparedWorkflow,
  ): Promise<number | undefined> {
    if (candidate.triggers('watch').length + sourcesOf(candidate).length === 0) return undefined;
    const isSame = watchesOf(await this.catalog.snapshot(live)) === watchesOf(candidate);
    return (isSame ? watchedSince : undefined) ?? Date.now();
  }

  async #candidate(id: string, workflow: WorkflowDocument, wanted?: string | null): Promise<PreparedWorkflow> {
    requireUnarchived(workflow);
    const { versionId, nodes, connections } = wanted ? await this.versions.get(id, wanted) : workflow;
    return this.catalog.draftOf(id, { ...workflow, versionId, nodes, connections, activeVersionId: versionId });
  }
}
