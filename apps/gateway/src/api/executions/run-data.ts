import type { PreparedWorkflow } from '@millrace/catalog';
import type { NodeRun } from '@millrace/engine';
import { executionOf, type JobStart, jobId } from '@millrace/journal';
import { type Delivery, type Item, type JsonObject, type Link } from '@millrace/workflow';
import type { History } from './history.ts';

export interface ResultData {
  runData: Record<string, object[]>;
  lastNodeExecuted?: string;
  error?: JsonObject;
}

const callKey = (job: number, node: string, run: number): string => `${job}:${run}:${node}`;

/** Shows a journal's node runs in n8n's form, job by job. */
export class RunData {
  readonly #runsByJob: Map<number, NodeRun[]>;
  readonly #calls: Map<string, JobStart[]>;

  constructor(
    private readonly journal: string,
    private readonly history: History,
  ) {
    this.#runsByJob = Map.groupBy(history.runs.values(), ({ job }) => job);
    this.#calls = Map.groupBy(history.starts, ({ caller }) => callKey(caller.job, caller.node, caller.run));
  }

  of(job: number, workflow: PreparedWorkflow): ResultData {
    const runs = this.#runsByJob.get(job) ?? [];
    const shown = runs.map((run, executionIndex) => ({
      node: run.node,
      view: this.#runView(run, executionIndex, workflow),
    }));
    const byNode = [...Map.groupBy(shown, ({ node }) => node)];
    const last = runs.at(-1);
    const ending = job === 0 ? this.history.error : undefined;
    const failure = last?.error ? { ...last.error, node: last.node } : ending;
    return {
      runData: Object.fromEntries(byNode.map(([node, each]) => [node, each.map(({ view }) => view)])),
      lastNodeExecuted: last?.node,
      error: failure && workflow.describeFailure(failure, failure.node),
    };
  }

  #runView(run: NodeRun, executionIndex: number, workflow: PreparedWorkflow): object {
    const { startedAt, ms, sources, outputs, error, warnings, logs } = run;
    const calls = this.#calls.get(callKey(run.job, run.node, run.index));
    return {
      startTime: startedAt,
      executionTime: ms,
      executionIndex,
      executionStatus: error ? 'error' : 'success',
      source: sources.map((source) => source && this.#sourceView(source)),
      ...(error
        ? { error: workflow.describeFailure(error, run.node) }
        : { data: { main: outputs.map((items) => items.map((item, index) => this.#itemView(item, run, index))) } }),
      metadata: calls && this.#callView(calls),
      warnings,
      logs,
    };
  }

  #callView(calls: JobStart[]): object {
    const { job, workflowId } = calls[0]!;
    const subExecution = { executionId: executionOf(this.journal), workflowId, jobId: jobId(this.journal, job) };
    return { subExecution, subExecutionsCount: calls.length };
  }

  #sourceView({ run, output }: Delivery): object {
    const sender = this.history.runs.get(run);
    return { previousNode: sender?.node, previousNodeOutput: output, previousNodeRun: sender?.index };
  }

  #itemView({ json, binary, pairedItem }: Item, { sources }: NodeRun, index: number): object {
    const links = pairedItem ?? (sources.length === 0 ? index : undefined);
    const linkView = ({ item, input, from }: Link): object => ({
      item,
      input,
      sourceOverwrite: from && this.#sourceView(from),
    });
    const shown =
      typeof links === 'number'
        ? { item: links }
        : Array.isArray(links)
          ? links.map(linkView)
          : links && linkView(links);
    return { json, binary, pairedItem: shown };
  }
}
