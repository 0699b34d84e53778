import { Catalog, routesOf } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Disk } from '@millrace/node-kit';
import { Body, Controller, Inject, Param, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import * as answers from '../reference/answers.ts';
import { sourceCheck } from '../reference/code-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Drafts } from './drafts.ts';
import { problemsOf } from './problems.ts';
import { type PublishQuery, publishQuery, workflowBody, type WorkflowBody, workflowId } from './schemas.ts';
import { type WorkflowView, WorkflowViews } from './views.ts';

type SourceCheck = z.infer<typeof sourceCheck>;

/** For workflows that are kept in files. They have one id on every server, so their calls to each other hold. */
@Controller('api/v1/workflows/:id/source')
export class SourceController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly drafts: Drafts,
    private readonly views: WorkflowViews,
  ) {}

  @Put()
  @Operation(
    'Create or replace the draft under this id, or tell whether it could be published',
    z.union([answers.workflow, sourceCheck]),
  )
  async put(
    @Param('id', { schema: workflowId }) id: string,
    @Body({ schema: workflowBody }) body: WorkflowBody,
    @Query({ schema: publishQuery }) { dryRun }: PublishQuery,
  ): Promise<WorkflowView | SourceCheck> {
    if (dryRun) return this.#check(id, body);
    const exists = await this.catalog.workflows.get(id);
    return this.views.of(
      await (exists ? this.drafts.save(id, body, { replacesSettings: true }) : this.drafts.create(body, id)),
    );
  }

  async #check(id: string, { name, nodes, connections, settings }: WorkflowBody): Promise<SourceCheck> {
    const workflow = this.catalog.prepare({
      workflowId: id,
      versionId: '',
      name,
      active: true,
      nodes,
      connections,
      settings,
    });
    const holders = await this.catalog.workflows.claims();
    return {
      errors: await problemsOf(workflow, this.catalog, new Disk(this.config)),
      routes: routesOf(workflow).map(({ claim }) => ({ route: claim, servedBy: holders.get(claim) ?? null })),
    };
  }
}
