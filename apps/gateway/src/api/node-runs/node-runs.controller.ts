import { Readable } from 'node:stream';
import { ancestorsOf, type NodeRun } from '@millrace/engine';
import { indexOf, seqOf } from '@millrace/journal';
import type { StepJournal } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import { type EntryRef, type Item, Outage } from '@millrace/workflow';
import { Controller, Get, Header, Param, Query, StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import { notFound } from '../api-error.ts';
import { Executions } from '../executions/executions.ts';
import { Jobs } from '../executions/jobs.ts';
import { executionId, jobIdSchema } from '../executions/schemas.ts';
import { anyObject } from '../reference/answers.ts';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Journals, placeOfRun, runIdOf, runIdSchema } from './journals.ts';
import { type RunPage, RunPages } from './run-pages.ts';

const LONGEST_WAIT_SECONDS = 5;
const MOST_ANCESTORS = 1000;
/** Characters of JSON after which a page of items ends early. */
const FULL_PAGE = 4 * 1024 * 1024;

const whole = z.coerce.number().int().min(0).default(0);
const jobQuery = z.object({ jobId: jobIdSchema.optional() });
const runsQuery = jobQuery.extend({ after: whole, wait: z.coerce.number().min(0).default(0) });
const lineageQuery = z.object({ output: whole, item: whole });
const fileQuery = z.object({ id: z.string().regex(/^\+?[\w-]{43}$/, "Expected the id of an item's file") });
const itemsQuery = z.object({
  output: whole,
  offset: whole,
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  search: z.string().default(''),
});

const Id = (): ParameterDecorator => Param('id', { schema: executionId });
const RunId = (): ParameterDecorator => Param('runId', { schema: runIdSchema });

function pageOfItems(items: Item[], { offset, limit, search }: z.infer<typeof itemsQuery>): object {
  const text = JSON.stringify(search).slice(1, -1).toLowerCase();
  const indexes = [...items.keys()].filter(
    (index) => !text || JSON.stringify(items[index]!.json).toLowerCase().includes(text),
  );
  const data: { index: number; item: Item }[] = [];
  let size = 0;
  for (const index of indexes.slice(offset, offset + limit)) {
    const { json, binary } = items[index]!;
    data.push({ index, item: { json, binary } });
    if ((size += JSON.stringify(json).length) > FULL_PAGE) break;
  }
  return { data, total: indexes.length };
}

/** One execution in pieces, so that its size does not matter. */
@Controller('api/v1/executions/:id')
export class NodeRunsController {
  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
    private readonly jobs: Jobs,
    private readonly journals: Journals,
    private readonly pages: RunPages,
  ) {}

  @Get('runs')
  @Operation('List node runs in order, or wait up to 5 s for the next', answers.runPage)
  async runs(
    @Id() id: string,
    @Query({ schema: runsQuery }) { jobId, after, wait }: z.infer<typeof runsQuery>,
  ): Promise<RunPage> {
    await this.executions.get(id);
    const place = jobId === undefined ? { journal: id } : await this.jobs.locate(jobId, id);
    return this.pages.read({ ...place, after, waitMs: Math.min(wait, LONGEST_WAIT_SECONDS) * 1000 });
  }

  @Get('workflow')
  @Operation('Read the workflow as the execution, or one of its jobs, ran it', anyObject)
  async workflow(
    @Id() id: string,
    @Query({ schema: jobQuery }) { jobId = id }: z.infer<typeof jobQuery>,
  ): Promise<object> {
    await this.executions.get(id);
    const { workflowId, active: _active, ...definition } = (await this.jobs.find(jobId, id)).workflow.snapshot;
    return { id: workflowId, ...definition };
  }

  @Get('runs/:runId/items')
  @Operation("Read some of the items of a node run's output", answers.itemPage)
  items(
    @Id() id: string,
    @RunId() runId: string,
    @Query({ schema: itemsQuery }) query: z.infer<typeof itemsQuery>,
  ): Promise<object> {
    return this.#withRun(id, runId, async (run) => pageOfItems(run.outputs[query.output] ?? [], query));
  }

  @Get('runs/:runId/lineage')
  @Operation('List the items that an item came from, nearest first', answers.lineage)
  lineage(
    @Id() id: string,
    @RunId() runId: string,
    @Query({ schema: lineageQuery }) { output, item }: z.infer<typeof lineageQuery>,
  ): Promise<object> {
    return this.#withRun(id, runId, async (_run, journal, run) => {
      const places = await ancestorsOf(journal, { delivery: { run, output }, item }, MOST_ANCESTORS);
      const data = places.map(({ delivery, item: index }) => ({
        runId: runIdOf(journal.id, delivery.run),
        node: journal.get('run', delivery.run).node,
        output: delivery.output,
        item: index,
      }));
      return { data };
    });
  }

  @Get('files')
  @Header('x-content-type-options', 'nosniff')
  @Operation("Download an item's file")
  async file(
    @Id() id: string,
    @Query({ schema: fileQuery }) { id: key }: z.infer<typeof fileQuery>,
  ): Promise<StreamableFile> {
    await this.executions.get(id);
    const content = (): AsyncGenerator<Uint8Array> => this.storage.blobs(id).stream(key);
    await content()
      .next()
      .catch((error: unknown) => {
        throw error instanceof Outage ? error : notFound('file', key);
      });
    return new StreamableFile(Readable.from(content()), {
      type: 'application/octet-stream',
      disposition: 'attachment',
    });
  }

  async #withRun<T>(
    id: string,
    runId: string,
    use: (run: NodeRun, journal: StepJournal, ref: EntryRef) => Promise<T>,
  ): Promise<T> {
    await this.executions.get(id);
    const { journal: journalId, ref } = placeOfRun(id, runId);
    const record = await this.storage.record(journalId, seqOf(ref));
    return this.journals.read(journalId, async (journal) => {
      const entry = record && (await journal.open(record)).entries[indexOf(ref)];
      if (entry?.kind !== 'run') throw notFound('node run', runId);
      return use(entry, journal, ref);
    });
  }
}
