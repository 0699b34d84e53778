import type { Finding } from '@millrace/guardrails';
import { Body, Controller, Get, Header, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiError, type Problem } from '../api-error.ts';
import { Findings } from '../findings/findings.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { dependencies } from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { type Callee, Dependents } from './dependents.ts';
import { Publisher } from './publisher.ts';
import {
  type FlowControl,
  flowControlBody,
  type PublishBody,
  publishBody,
  type PublishQuery,
  publishQuery,
} from './schemas.ts';
import { Versions } from './versions.ts';
import { historyView, versionView, type WorkflowView, WorkflowViews } from './views.ts';
import { Workflows } from './workflows.ts';

type Published = WorkflowView | { publishable: boolean; callees: Callee[]; errors: Problem[]; findings: Finding[] };

/** Which version of a workflow runs, if any. */
@Controller('api/v1/workflows/:id')
export class PublishingController {
  constructor(
    private readonly workflows: Workflows,
    private readonly publisher: Publisher,
    private readonly versions: Versions,
    private readonly dependents: Dependents,
    private readonly views: WorkflowViews,
    private readonly findings: Findings,
  ) {}

  @Post('publish')
  @HttpCode(200)
  @Operation('Publish a version, or list what stands in the way', answers.published)
  async publish(
    @Param('id') id: string,
    @Body({ schema: publishBody }) body: PublishBody,
    @Query({ schema: publishQuery }) { dryRun }: PublishQuery,
  ): Promise<Published> {
    const { value: draft } = await this.workflows.get(id);
    const version =
      body.versionId && body.versionId !== draft.versionId && (await this.versions.get(id, body.versionId));
    const findings = await this.findings.onPublishing({ ...draft, ...version });
    if (!dryRun) return { ...(await this.views.of(await this.publisher.publish(id, body))), findings };
    const errors = await this.publisher.dryRun(id, body);
    return {
      publishable: errors.length === 0,
      callees: await this.dependents.calleesOf(await this.workflows.draft(id)),
      errors,
      findings,
    };
  }

  @Post('activate')
  @HttpCode(200)
  @Header('deprecation', 'true')
  @Operation('The older name of publish', answers.published)
  activate(
    @Param('id') id: string,
    @Body({ schema: publishBody }) body: PublishBody,
    @Query({ schema: publishQuery }) query: PublishQuery,
  ): Promise<Published> {
    return this.publish(id, body, query);
  }

  @Post(['unpublish', 'deactivate'])
  @HttpCode(200)
  @Operation('Take a workflow out of production', answers.workflow)
  async unpublish(@Param('id') id: string): Promise<WorkflowView> {
    return this.views.of(await this.workflows.change(id, (workflow) => ({ ...workflow, activeVersionId: null })));
  }

  @Post('pause')
  @HttpCode(200)
  @Operation('Start no more executions, while events still queue', answers.workflow)
  async pause(@Param('id') id: string): Promise<WorkflowView> {
    return this.views.of(await this.publisher.setFlowControl(id, { paused: true }));
  }

  @Post('resume')
  @HttpCode(200)
  @Operation('Start executions again, oldest first', answers.workflow)
  async resume(@Param('id') id: string): Promise<WorkflowView> {
    return this.views.of(await this.publisher.setFlowControl(id, { paused: false }));
  }

  @Patch('flow-control')
  @Operation('Change flow-control settings in production at once, and in the draft', answers.workflow)
  async flowControl(
    @Param('id') id: string,
    @Body({ schema: flowControlBody }) settings: FlowControl,
  ): Promise<WorkflowView> {
    return this.views.of(await this.publisher.setFlowControl(id, settings));
  }

  @Get('dependencies')
  @Operation('List what the draft calls and uses, and what calls the workflow', dependencies)
  async dependencies(@Param('id') id: string): Promise<object> {
    const draft = await this.workflows.draft(id);
    const [calls, calledBy] = await Promise.all([this.dependents.calleesOf(draft), this.dependents.ofWorkflow(id)]);
    return { calls, calledBy, credentials: await this.dependents.credentialsOf(draft) };
  }

  @Post('archive')
  @HttpCode(200)
  @Operation('Unpublish and archive a workflow', answers.workflow)
  async archive(@Param('id') id: string): Promise<WorkflowView> {
    const archived = await this.workflows.change(id, (workflow) => ({
      ...workflow,
      activeVersionId: null,
      isArchived: true,
    }));
    return { ...(await this.views.of(archived)), calledBy: await this.dependents.ofWorkflow(id) };
  }

  @Post('unarchive')
  @HttpCode(200)
  @Operation('Restore an archived workflow', answers.workflow)
  async unarchive(@Param('id') id: string): Promise<WorkflowView> {
    const restored = await this.workflows.change(id, (workflow) => {
      if (!workflow.isArchived) throw new ApiError(400, 'not_archived', 'The workflow is not archived');
      return { ...workflow, isArchived: false };
    });
    return this.views.of(restored);
  }

  @Get('history')
  @Operation('List versions, newest first', answers.page(answers.version))
  async history(
    @Param('id') id: string,
    @Query({ schema: pageQuery }) { cursor, limit }: PageQuery,
  ): Promise<Page<object>> {
    await this.workflows.get(id);
    return pageOf(this.versions.newestFirst(id, cursor), limit, ({ value }) => historyView(value, id));
  }

  @Get('versions/:versionId')
  @Operation('Read a version', answers.version)
  async version(@Param('id') id: string, @Param('versionId') versionId: string): Promise<object> {
    return versionView(await this.versions.get(id, versionId), id);
  }
}
