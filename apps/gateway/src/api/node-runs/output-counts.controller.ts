import { Catalog, type PreparedWorkflow } from '@millrace/catalog';
import { during } from '@millrace/concurrency';
import type { NodeRun } from '@millrace/engine';
import { Storage } from '@millrace/storage';
import { linksOf } from '@millrace/workflow';
import { Controller, Get, Param } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { type History, readHistory } from '../executions/history.ts';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Dependents } from '../workflows/dependents.ts';
import { Workflows } from '../workflows/workflows.ts';

const MOST_EXECUTIONS = 200;
const TIME_LIMIT_MS = 1000;

interface Counts {
  runs: number;
  failures: number;
  in: number;
  outputs: number[];
  /** Items that a node which routes has sent nowhere. */
  unmatched: number;
}

function count(all: Map<string, Counts>, run: NodeRun, { runs }: History, workflow: PreparedWorkflow): void {
  const counts = all.getOrInsert(run.node, { runs: 0, failures: 0, in: 0, outputs: [], unmatched: 0 });
  const received = run.sources.reduce(
    (sum, source) => sum + (source ? runs.get(source.run)!.outputs[source.output]!.length : 0),
    0,
  );
  counts.runs++;
  if (run.error) counts.failures++;
  counts.in += received;
  run.outputs.forEach((items, output) => (counts.outputs[output] = (counts.outputs[output] ?? 0) + items.length));
  if (!run.error && workflow.graph.has(run.node) && workflow.node(run.node).traits.mayDrop)
    counts.unmatched += received - new Set(run.outputs.flat().map((item) => linksOf(item)[0]?.item)).size;
}

@Controller('api/v1/workflows/:id')
export class OutputCountsController {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly workflows: Workflows,
    private readonly dependents: Dependents,
  ) {}

  @Get('output-counts')
  @Operation("Count the items on each node's outputs, over the latest production executions", answers.outputCounts)
  async outputCounts(@Param('id') id: string): Promise<{ executions: number; nodes: Record<string, Counts> }> {
    const isCallable = (await this.workflows.draft(id)).triggers('call').length > 0;
    const callers = isCallable ? await this.dependents.ofWorkflow(id) : [];
    const lists = await Promise.all(
      [{ id }, ...callers].map((each) =>
        this.storage.executions.list({ workflowId: each.id, isManual: false }, MOST_EXECUTIONS),
      ),
    );
    const rows = lists.flat().sort((a, b) => (a.id < b.id ? 1 : -1));
    const nodes = new Map<string, Counts>();
    const hasTime = during(TIME_LIMIT_MS);
    let executions = 0;
    for (const row of rows.slice(0, MOST_EXECUTIONS)) {
      if (!hasTime()) break;
      const history = await readHistory(this.storage, row.id, true).catch((error: unknown) => {
        if (!(error instanceof ApiError)) throw error;
      });
      if (!history) continue;
      const jobs = new Map<number, PreparedWorkflow>();
      for (const { job, workflowId, snapshot } of [{ ...row, job: 0 }, ...history.starts])
        if (workflowId === id) jobs.set(job, await this.catalog.snapshot(snapshot));
      for (const run of history.runs.values()) if (jobs.has(run.job)) count(nodes, run, history, jobs.get(run.job)!);
      if (jobs.size > 0) executions++;
    }
    return { executions, nodes: Object.fromEntries(nodes) };
  }
}
