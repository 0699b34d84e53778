import { acceptedAt, FAILED_STATUSES } from '@millrace/journal';
import { type ExecutionRow, Storage } from '@millrace/storage';
import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ApiError } from '../api-error.ts';
import { cursorAfter, type Page } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { tagIdsBody, Tags, type TagView } from '../tags/tags.ts';
import { Executions } from './executions.ts';
import { Retries } from './retries.ts';
import {
  executionId,
  filterOf,
  getQuery,
  type GetQuery,
  type ListQuery,
  listQuery,
  retryBody,
  type RetryOptions,
  type Selection,
  selectionBody,
  summingQuery,
} from './schemas.ts';
import { type Findings, Search } from './search.ts';
import { Stops } from './stops.ts';
import { type ExecutionView, ExecutionViews, summaryOf } from './views.ts';

/** Characters of JSON after which a page with data ends early. */
const FULL_PAGE = 32 * 1024 * 1024;
const READ_TOGETHER = 8;
const MOST_GROUPS = 100;

const Id = (): ParameterDecorator => Param('id', { schema: executionId });

@Controller('api/v1/executions')
export class ExecutionsController {
  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
    private readonly search: Search,
    private readonly stops: Stops,
    private readonly retries: Retries,
    private readonly tags: Tags,
    private readonly views: ExecutionViews,
  ) {}

  @Get()
  @Operation('List executions, newest first', answers.executions)
  async list(@Query({ schema: listQuery }) query: ListQuery): Promise<Page<ExecutionView> & { searchedTo?: string }> {
    const { search, field, limit, cursor } = query;
    const filter = { ...filterOf(query), ...(cursor && { belowId: cursor }) };
    const found: Findings =
      search || field
        ? await this.search.find(filter, query, limit)
        : { rows: await this.storage.executions.list(filter, limit + 1) };
    const page = found.rows.slice(0, limit);
    const data = query.includeData ? await this.#withData(page) : page.map(summaryOf);
    const end = found.rows.length > data.length ? data.at(-1)!.id : found.stoppedAt;
    const searchedTo = found.stoppedAt && new Date(acceptedAt(end!)).toISOString();
    return { data, nextCursor: end ? cursorAfter(end) : null, searchedTo };
  }

  @Get('count')
  @Operation('Count executions', answers.count('count'))
  async count(@Query({ schema: summingQuery }) selection: Selection): Promise<{ count: number }> {
    return { count: await this.storage.executions.count(filterOf(selection)) };
  }

  @Get('failures')
  @Operation('Group unresolved failures by workflow, node and cause, the largest group first', answers.failures)
  async failures(@Query({ schema: summingQuery }) selection: Selection): Promise<{ data: object[] }> {
    const filter = {
      ...filterOf({ status: [...FAILED_STATUSES], manual: false, resolved: false, ...selection }),
      isRetry: false,
    };
    const groups = await this.storage.executions.groups(filter, MOST_GROUPS);
    return {
      data: groups.map(({ failure = null, failedNode = null, ...group }) => ({ ...group, failedNode, cause: failure })),
    };
  }

  @Get(':id')
  @Operation('Read an execution with its tree of jobs', answers.execution)
  async get(@Id() id: string, @Query({ schema: getQuery }) { includeData }: GetQuery): Promise<ExecutionView> {
    return this.views.of(await this.executions.get(id), includeData);
  }

  @Delete(':id')
  @Operation('Delete an execution', answers.execution)
  async remove(@Id() id: string): Promise<object> {
    const row = await this.executions.get(id);
    await this.executions.remove(row);
    return summaryOf(row);
  }

  @Post(':id/stop')
  @Operation('Stop an execution', answers.execution)
  async stop(@Id() id: string, @Res({ passthrough: true }) reply: FastifyReply): Promise<ExecutionView> {
    const row = await this.executions.get(id);
    const outcome = await this.stops.stop(row);
    if (outcome === 'late') throw new ApiError(409, 'finished', 'The execution has ended');
    void reply.status(outcome === 'stopped' ? 200 : 202);
    // Its workflow may keep no failures, and then it is no longer listed.
    return summaryOf((await this.storage.row(id)) ?? row);
  }

  @Post(':id/retry')
  @HttpCode(200)
  @Operation('Retry an execution from its failed node', answers.execution)
  async retry(@Id() id: string, @Body({ schema: retryBody }) options: RetryOptions): Promise<ExecutionView> {
    const row = await this.executions.get(id);
    return this.views.of(await this.retries.outcomeOf(await this.retries.start(row, options)), true);
  }

  @Post('stop')
  @HttpCode(200)
  @Operation('Stop executions by filter', answers.count('stopped'))
  async stopAll(@Body({ schema: selectionBody }) selection: Selection): Promise<{ stopped: number }> {
    return { stopped: await this.stops.stopAll(filterOf(selection)) };
  }

  @Get(':id/tags')
  @Operation("List an execution's tags", answers.tags)
  async listTags(@Id() id: string): Promise<TagView[]> {
    return this.tags.existing((await this.executions.get(id)).tagIds);
  }

  @Put(':id/tags')
  @Operation("Replace an execution's tags", answers.tags)
  async replaceTags(@Id() id: string, @Body({ schema: tagIdsBody }) tagIds: string[]): Promise<TagView[]> {
    const [tags] = await Promise.all([this.tags.require(tagIds), this.executions.get(id)]);
    await this.storage.executions.patch(id, { tagIds });
    return tags;
  }

  async #withData(rows: ExecutionRow[]): Promise<ExecutionView[]> {
    const views: ExecutionView[] = [];
    for (let size = 0; views.length < rows.length && size < FULL_PAGE;) {
      const next = rows.slice(views.length, views.length + READ_TOGETHER);
      for (const view of await Promise.all(next.map((row) => this.views.of(row, true)))) {
        views.push(view);
        size += view.jsonSizeBytes!;
      }
    }
    return views;
  }
}
