import { Catalog } from '@millrace/catalog';
import type { Replayed } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { type ExecutionFilter, Storage } from '@millrace/storage';
import { definitionSchema } from '@millrace/workflow';
import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import type { Page } from '../paging.ts';
import { replayPage } from '../reference/code-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Dependents } from '../workflows/dependents.ts';
import { Workflows } from '../workflows/workflows.ts';

const MOST_EXECUTIONS = 10_000;
const PAGE = 200;
const PAGE_MS = 2000;
/** An answer about this many fits into one message. */
const BATCH = 20;
const PRODUCTION: ExecutionFilter = { statuses: ['success', 'error'], isManual: false, isRetry: false };

/** Where a replay stands. It names the draft's snapshot, so that every page is about the same draft. */
const place = z.object({
  snapshot: z.string(),
  starters: z.array(z.string()),
  belowId: z.string().optional(),
  left: z.int().min(0).max(MOST_EXECUTIONS),
  total: z.int(),
});
type Place = z.infer<typeof place>;

const replayBody = z.strictObject({
  workflowId: z.string(),
  limit: z.int().min(1).max(MOST_EXECUTIONS).default(100),
  /** In place of the saved draft. */
  draft: definitionSchema.optional(),
  cursor: z.string().nullish(),
});
type ReplayBody = z.infer<typeof replayBody>;

/** Picks the executions, and leaves replaying them to workers. It keeps nothing between pages. */
@Controller('api/v1/replays')
export class ReplaysController {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly workflows: Workflows,
    private readonly dependents: Dependents,
  ) {}

  @Post()
  @HttpCode(200)
  @Operation('Tell what a draft would have made of the latest production executions', replayPage)
  async replay(@Body({ schema: replayBody }) body: ReplayBody): Promise<Page<Replayed> & { total: number }> {
    const at = body.cursor ? placeOf(body.cursor) : await this.#begin(body);
    const ids = await this.#latest(at, Math.min(at.left, PAGE));
    const data: Replayed[] = [];
    for (const endsAt = Date.now() + PAGE_MS; data.length < ids.length && Date.now() < endsAt;) {
      data.push(
        ...(await this.bus.replay({ snapshot: at.snapshot, executions: ids.slice(data.length, data.length + BATCH) })),
      );
    }
    const next = { ...at, belowId: data.at(-1)?.executionId, left: at.left - data.length };
    const hasMore = data.length > 0 && next.left > 0;
    return {
      data,
      total: at.total,
      nextCursor: hasMore ? Buffer.from(JSON.stringify(next)).toString('base64url') : null,
    };
  }

  async #begin({ workflowId, limit, draft }: ReplayBody): Promise<Place> {
    const { value } = await this.workflows.get(workflowId);
    const { id: snapshot } = await this.catalog.keep(this.catalog.draftOf(workflowId, { ...value, ...draft }));
    // A sub-workflow runs inside the executions of whatever calls it.
    const callers = new Set([workflowId]);
    for (const id of callers) for (const caller of await this.dependents.ofWorkflow(id)) callers.add(caller.id);
    const starters = [...callers];
    const total = (await this.#latest({ starters }, limit)).length;
    return { snapshot, starters, left: total, total };
  }

  async #latest({ starters, belowId }: Pick<Place, 'starters' | 'belowId'>, count: number): Promise<string[]> {
    if (count === 0) return [];
    const lists = await Promise.all(
      starters.map((workflowId) => this.storage.executions.list({ ...PRODUCTION, workflowId, belowId }, count)),
    );
    return lists
      .flatMap((rows) => rows.map(({ id }) => id))
      .sort()
      .reverse()
      .slice(0, count);
  }
}

function placeOf(cursor: string): Place {
  try {
    return place.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new ApiError(400, 'invalid', 'The cursor must be the nextCursor of the page before');
  }
}
