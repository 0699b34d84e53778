import { Catalog, type Stored, type WorkflowDocument } from '@millrace/catalog';
import { Body, Controller, Delete, Get, Headers, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { type Page, pageOf } from '../paging.ts';
import { isOtherProject } from '../project.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { tagIdsBody, Tags, type TagView } from '../tags/tags.ts';
import { Dependents } from './dependents.ts';
import { Drafts } from './drafts.ts';
import { Publisher } from './publisher.ts';
import { WorkflowRemoval } from './removal.ts';
import {
  getQuery,
  type GetQuery,
  listQuery,
  type ListQuery,
  removeQuery,
  type RemoveQuery,
  saveQuery,
  type SaveQuery,
  workflowBody,
  type WorkflowBody,
} from './schemas.ts';
import { type WorkflowView, WorkflowViews } from './views.ts';
import { Workflows } from './workflows.ts';

@Controller('api/v1/workflows')
export class WorkflowsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly workflows: Workflows,
    private readonly drafts: Drafts,
    private readonly publisher: Publisher,
    private readonly removal: WorkflowRemoval,
    private readonly dependents: Dependents,
    private readonly tags: Tags,
    private readonly views: WorkflowViews,
  ) {}

  @Post()
  @HttpCode(200)
  @Operation('Create a workflow', answers.workflow)
  async create(@Body({ schema: workflowBody }) body: WorkflowBody): Promise<WorkflowView> {
    return this.views.of(await this.drafts.create(body));
  }

  @Get()
  @Operation('List workflows', answers.page(answers.workflow))
  list(@Query({ schema: listQuery }) query: ListQuery): Promise<Page<WorkflowView>> {
    return pageOf(this.#matching(query), query.limit, (workflow) => this.views.of(workflow, query));
  }

  @Get(':id')
  @Operation('Read a workflow', answers.workflow)
  async get(@Param('id') id: string, @Query({ schema: getQuery }) query: GetQuery): Promise<WorkflowView> {
    return this.views.of(await this.workflows.get(id), query);
  }

  @Put(':id')
  @Operation('Save a workflow, and publish the change if it is published', answers.workflow)
  async save(
    @Param('id') id: string,
    @Body({ schema: workflowBody }) body: WorkflowBody,
    @Query({ schema: saveQuery }) { publishIfActive, draftOnly }: SaveQuery,
    @Headers('if-match') ifMatch?: string,
  ): Promise<WorkflowView> {
    const expected = ifMatch === '*' ? undefined : ifMatch?.replaceAll('"', '');
    const saved = await this.drafts.save(id, body, { expected, draftOnly });
    const { activeVersionId, versionId } = saved.value;
    return this.views.of(
      activeVersionId !== null && publishIfActive && !draftOnly
        ? await this.publisher.publish(id, { versionId })
        : saved,
    );
  }

  @Delete(':id')
  @Operation('Delete a workflow and its executions', answers.workflow)
  async remove(@Param('id') id: string, @Query({ schema: removeQuery }) { force }: RemoveQuery): Promise<WorkflowView> {
    const view = await this.views.of(await this.workflows.get(id));
    await this.removal.remove(id, force);
    return { ...view, calledBy: await this.dependents.ofWorkflow(id) };
  }

  @Get(':id/tags')
  @Operation("List a workflow's tags", answers.tags)
  async listTags(@Param('id') id: string): Promise<TagView[]> {
    return this.tags.existing((await this.workflows.get(id)).value.tagIds);
  }

  @Put(':id/tags')
  @Operation("Replace a workflow's tags", answers.tags)
  async replaceTags(@Param('id') id: string, @Body({ schema: tagIdsBody }) tagIds: string[]): Promise<TagView[]> {
    const tags = await this.tags.require(tagIds);
    await this.workflows.change(id, (workflow) => ({ ...workflow, tagIds }));
    return tags;
  }

  async *#matching(query: ListQuery): AsyncGenerator<Stored<WorkflowDocument>> {
    const { active, name = '', tags, projectId, cursor } = query;
    if (isOtherProject(projectId)) return;
    const wanted = tags ? await this.tags.idsOf(tags.filter(Boolean)) : [];
    // Clients repeat their query with the cursor, which has the offset behind it.
    let skip = cursor ? 0 : query.offset;
    for await (const workflow of this.catalog.workflows.scan({ after: cursor })) {
      const { value } = workflow;
      if (active !== undefined && active !== (value.activeVersionId !== null)) continue;
      if (!value.name.includes(name) || !wanted.every((id) => id && value.tagIds.includes(id))) continue;
      if (skip-- <= 0) yield workflow;
    }
  }
}
