import { Shelf } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { z } from 'zod';
import type { Caller } from '../access/accounts.ts';
import { CallerOf, requireScope } from '../access/guard.ts';
import { ApiError } from '../api-error.ts';
import { overwrite } from '../documents.ts';
import { anyObject } from '../reference/answers.ts';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Workflows } from '../workflows/workflows.ts';
import { ManualRuns } from './manual-runs.ts';
import { Samples, type SampleView } from './samples.ts';
import { type SampleBody, sampleBody } from './schemas.ts';

/** Characters of JSON. */
const LARGEST_RESULTS = 1024 * 1024;

const Name = (): ParameterDecorator => Param('name', { schema: z.string().min(1).max(100) });

/** What is kept beside a draft for trying it out. None of it affects production. */
@Controller('api/v1/workflows/:id')
export class WorkbenchController {
  readonly #results: Shelf<object>;

  constructor(
    storage: Storage,
    private readonly workflows: Workflows,
    private readonly runs: ManualRuns,
    private readonly samples: Samples,
  ) {
    this.#results = new Shelf(storage.documents, 'results');
  }

  @Get('results')
  @Operation("Read where the last result of each of the draft's nodes is", anyObject)
  async results(@Param('id') id: string): Promise<object> {
    await this.workflows.get(id);
    return (await this.#results.get(id))?.value ?? {};
  }

  @Put('results')
  @Operation("Store where the last result of each of the draft's nodes is", anyObject)
  async saveResults(@Param('id') id: string, @Body({ schema: anyObject }) results: object): Promise<object> {
    await this.workflows.get(id);
    if (JSON.stringify(results).length > LARGEST_RESULTS)
      throw new ApiError(413, 'too_large', `The results can have up to ${LARGEST_RESULTS / 1024 / 1024} MiB of JSON`);
    await overwrite(this.#results, id, results);
    return results;
  }

  @Get('samples')
  @Operation("List the samples of the draft's triggers", answers.samples)
  async listSamples(@Param('id') id: string): Promise<{ data: SampleView[] }> {
    return { data: await this.samples.list(await this.workflows.draft(id)) };
  }

  @Put('samples/:node/:name')
  @Operation("Store a sample: items, or an execution's event", answers.sample)
  async saveSample(
    @Param('id') id: string,
    @Param('node') node: string,
    @Name() name: string,
    @Body({ schema: sampleBody }) body: SampleBody,
    @CallerOf() caller: Caller,
  ): Promise<SampleView> {
    if ('executionId' in body) requireScope(caller, 'executions:read');
    return this.samples.save((await this.runs.draft(id)).workflow, node, name, body);
  }

  @Delete('samples/:node/:name')
  @HttpCode(204)
  @Operation('Delete a sample')
  async removeSample(@Param('id') id: string, @Param('node') node: string, @Name() name: string): Promise<void> {
    await this.samples.remove(await this.workflows.draft(id), node, name);
  }
}
