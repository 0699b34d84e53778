import { asItem, type PreparedWorkflow } from '@millrace/catalog';
import { laneOf, type Preview } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { filesIn } from '@millrace/node-kit';
import { parseJson, type WorkflowNode } from '@millrace/workflow';
import { Body, Controller, Delete, Get, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/accounts.ts';
import { CallerOf, requireScope } from '../access/guard.ts';
import { ApiError } from '../api-error.ts';
import { Jobs } from '../executions/jobs.ts';
import { Lookups } from '../node-types/lookups.ts';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Workflows } from '../workflows/workflows.ts';
import { Listeners, type ListenerView } from './listeners.ts';
import { type Draft, ManualRuns, type TestEvent, type Wishes } from './manual-runs.ts';
import { Samples } from './samples.ts';
import { type ExpressionsBody, expressionsBody, type RunBody, runBody } from './schemas.ts';

function requireNodes({ graph }: PreparedWorkflow, names: (string | undefined)[]): void {
  const missing = names.find((name) => name !== undefined && !graph.has(name));
  if (missing !== undefined) throw new ApiError(400, 'invalid', `The draft has no node named "${missing}"`);
}

/** When the caller names none: the first that leads to the destination, and a manual one before all others. */
function defaultTrigger(workflow: PreparedWorkflow, destination: string | undefined): string | undefined {
  const leadsThere = (name: string): boolean => !destination || workflow.graph.reach([name]).has(destination);
  const triggers = [...workflow.triggers('manual'), ...workflow.enabledNodes().filter(({ type }) => type?.trigger)];
  const found = triggers.map(({ node }) => node.name).find(leadsThere);
  if (found === undefined && destination === undefined)
    throw new ApiError(400, 'no_trigger', 'The draft has no enabled trigger. Add one, or name a destination');
  return found;
}

function needsEvent({ pins }: Draft, { trigger, reuse, skip }: Wishes): boolean {
  return trigger !== undefined && !pins.has(trigger) && !Object.hasOwn(reuse, trigger) && !skip.includes(trigger);
}

function needsRequest(draft: Draft, wishes: Wishes): boolean {
  return needsEvent(draft, wishes) && draft.workflow.node(wishes.trigger!).type?.trigger?.on === 'webhook';
}

/** A condition holds when an If would send the item to its first output. */
function probeFor(name: string, conditions: object): WorkflowNode {
  return { name, type: 'n8n-nodes-base.if', typeVersion: 2.2, position: [0, 0], parameters: { conditions } };
}

function previewView({ json, error }: Preview): object {
  return { value: json === undefined ? undefined : parseJson(json), error };
}

/** Tries a draft out. */
@Controller('api/v1/workflows/:id')
export class ManualRunsController {
  constructor(
    private readonly bus: Bus,
    private readonly workflows: Workflows,
    private readonly jobs: Jobs,
    private readonly runs: ManualRuns,
    private readonly listeners: Listeners,
    private readonly samples: Samples,
    private readonly lookups: Lookups,
  ) {}

  @Post('runs')
  @Operation('Run the draft, whole or up to a node. Answers 202 when it listens at a test URL first', answers.manualRun)
  async run(
    @Param('id') id: string,
    @Body({ schema: runBody }) body: RunBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ executionId: string } | { listener: ListenerView }> {
    const { destination, pass, reuse, skip, keepListening } = body;
    const draft = await this.runs.draft(id);
    requireNodes(draft.workflow, [body.trigger, destination, ...Object.keys(reuse), ...skip]);
    const wishes = {
      trigger: body.trigger ?? defaultTrigger(draft.workflow, destination),
      destination,
      pass,
      reuse,
      skip,
    };
    const event = await this.#eventOf(draft.workflow, wishes.trigger, body);
    const listens = keepListening ? needsRequest({ ...draft, pins: new Map() }, wishes) : needsRequest(draft, wishes);
    if (!event && listens) {
      await this.listeners.open(draft.workflow, wishes, keepListening);
      void reply.status(202);
      return { listener: await this.listeners.view(id) };
    }
    const arrival = this.runs.newArrival();
    const newest =
      !event &&
      needsEvent(draft, wishes) &&
      (await this.lookups.newestEvent(draft.workflow.node(wishes.trigger!), filesIn(arrival)));
    const record = await this.runs.store(draft, wishes, newest ? { outputs: [newest] } : event, arrival);
    this.bus.ready({ lane: laneOf(record), journal: record.journal, seq: 0, record });
    return { executionId: record.journal };
  }

  @Get('listener')
  @Operation('Tell whether the draft listens at its test URLs, and what has come', answers.listener)
  async listener(@Param('id') id: string): Promise<ListenerView> {
    await this.workflows.get(id);
    return this.listeners.view(id);
  }

  @Delete('listener')
  @Operation('Stop listening at the test URLs', answers.listener)
  async stopListening(@Param('id') id: string): Promise<ListenerView> {
    await this.listeners.close(id);
    return this.listener(id);
  }

  @Post('expressions')
  @HttpCode(200)
  @Operation("Evaluate expressions as a node of the draft would, on an execution's data or on pins", answers.previews)
  async evaluate(
    @Param('id') id: string,
    @Body({ schema: expressionsBody }) body: ExpressionsBody,
    @CallerOf() caller: Caller,
  ): Promise<object> {
    const { node, executionId, item, run } = body;
    if (executionId !== undefined) requireScope(caller, 'executions:read');
    requireNodes((await this.runs.draft(id)).workflow, [node]);
    const found = executionId === undefined ? undefined : await this.jobs.find(executionId);
    if (found && found.workflow.snapshot.workflowId !== id)
      throw new ApiError(400, 'invalid', `The execution ${executionId} is of another workflow`);
    const expressions = body.expressions.map((each) => (typeof each === 'string' ? each : probeFor(node, each)));
    const { journal: execution, job } = found ?? {};
    const previews = await this.bus.preview({ workflowId: id, node, execution, job, expressions, item, run });
    return { data: previews.map(previewView) };
  }

  async #eventOf(
    workflow: PreparedWorkflow,
    trigger: string | undefined,
    { sample, items }: RunBody,
  ): Promise<TestEvent | undefined> {
    if (sample === undefined && !items) return undefined;
    if (trigger === undefined)
      throw new ApiError(400, 'no_trigger', 'No trigger leads to the destination, so nothing can give the items');
    return { outputs: items ? [items.map(asItem)] : await this.samples.outputsOf(workflow, trigger, sample!) };
  }
}
