import { pinsOf, type PreparedWorkflow } from '@millrace/catalog';
import { beginAttempt, chain, findRunRef, type Job, memoryKey, newJob, recallRuns } from '@millrace/engine';
import {
  entryRef,
  executionIdAt,
  firstRecord,
  type JournalRecord,
  type Preview,
  type PreviewRequest,
} from '@millrace/journal';
import { evaluateDeferred, PreparedNode, toNodeError } from '@millrace/node-kit';
import {
  type Delivery,
  type Edge,
  type Item,
  linksOf,
  NodeError,
  whenLoaded,
  type WorkflowNode,
} from '@millrace/workflow';
import { Context } from './context.ts';
import { Scope } from './scope.ts';
import type { Services } from './services.ts';
import { BodyCache, StepJournal } from './step-journal.ts';
import { StepReport } from './step-report.ts';
import { StepState, type Turn } from './step-state.ts';
import { NEVER, turnOf } from './turns.ts';

const CACHED_MS = 60_000;
/** Characters of JSON. */
const LARGEST_VALUE = 8192;

/** Evaluates expressions as a node of a draft would, on what an earlier execution or a pin gives it. It stores nothing. */
export class Previewer {
  readonly #cache = new BodyCache(CACHED_MS);

  constructor(private readonly services: Services) {}

  async evaluate(request: PreviewRequest): Promise<Preview[]> {
    const { catalog, storage, sandbox } = this.services;
    const { workflowId, node, execution, expressions, item } = request;
    const document = (await catalog.workflows.get(workflowId))!.value;
    const workflow = catalog.draftOf(workflowId, document);
    const last = (execution && (await storage.lastRecord(execution))) || (await this.#emptyJournal(workflow));
    const journal = new StepJournal(storage, this.#cache, last.journal, last.seq + 1, last);
    const job = newJob(0, workflow.id, node);
    job.lastRun = await lastRunIn(journal, request.job ?? 0);
    await recallRuns(job, journal, () => true);
    for (const [pinned, items] of pinsOf(document)) addPin(job, journal, workflow, pinned, items);

    const source = await deliveryTo(job, journal, workflow, workflow.graph.incoming(node), request.run);
    // `$runIndex` is that of the run that is previewed, and not of one more.
    const own = job.nodes[memoryKey(node)];
    if (own) own.runs = Math.min(request.run, own.runs - 1);
    const attempt = beginAttempt({ node, sources: source ? [source] : [] });
    const previous = { ...last, origin: { ...last.origin, isTest: true as const } };
    const cursor = { jobs: [job], jobsStarted: 0, nodeRuns: 0 };
    const step = new StepState(this.services, journal, previous, cursor, new StepReport(journal.id, false));
    const turn = await whenLoaded(() => turnOf(step, { job, workflow }, attempt));
    const scope = new Scope(step, { ...turn, traits: {} });
    const previews: Preview[] = [];
    for (const expression of expressions) {
      const failed = (thrown: unknown): Preview => ({ error: toNodeError(thrown).message });
      const value =
        typeof expression === 'string'
          ? evaluateDeferred(expression, scope, item, sandbox, {})
          : passes(step, turn, expression, item);
      previews.push(await value.then(previewOf, failed));
    }
    journal.share();
    return previews;
  }

  #emptyJournal({ id, snapshot }: PreparedWorkflow): Promise<JournalRecord> {
    const journal = executionIdAt(0, 0);
    const origin = { workflowId: snapshot.workflowId, snapshot: id, mode: 'manual' as const };
    return firstRecord({ journal, at: Date.now(), origin }, [], this.services.storage.blobs(journal));
  }
}

/** Whether a pure node, put in the place of this one, sends the item to its first output. */
async function passes(step: StepState, turn: Turn, node: WorkflowNode, item: number): Promise<boolean> {
  const prepared = new PreparedNode(node, step.services.catalog.nodeTypes.get(node.type));
  if (prepared.problems.length > 0) throw new NodeError(prepared.problems.join('. '));
  const probe = { ...turn, node, prepared, traits: {}, attempt: { ...turn.attempt, indexes: [item] } };
  const result = await prepared.type!.run!(new Context(step, probe, NEVER));
  const { outputs = [], failures = [] } = result && 'outputs' in result ? result : {};
  if (failures[0]) throw failures[0].error;
  return outputs[0]?.some((each) => linksOf(each)[0]?.item === item) ?? false;
}

function previewOf(value: unknown): Preview {
  const json = JSON.stringify(value) as string | undefined;
  if (json === undefined) return {};
  return { json: json.length > LARGEST_VALUE ? JSON.stringify(`${json.slice(0, LARGEST_VALUE)}…`) : json };
}

async function lastRunIn(journal: StepJournal, job: number): Promise<number | undefined> {
  for (let seq = journal.seq - 1; seq >= 0; seq--) {
    const { entries } = await journal.body(seq);
    const index = entries.findLastIndex((entry) => entry.kind === 'run' && entry.job === job && !entry.error);
    if (index !== -1) return entryRef(seq, index);
  }
  return undefined;
}

/** A pin stands in for a node that the execution lacks, or whose items were others then. */
function addPin(job: Job, journal: StepJournal, { graph }: PreparedWorkflow, node: string, items: Item[]): void {
  if (!graph.has(node)) return;
  const known = job.nodes[memoryKey(node)];
  const run = known && journal.get('run', known.run);
  if (run && JSON.stringify(run.outputs[0]?.map(({ json }) => json)) === JSON.stringify(items.map(({ json }) => json)))
    return;
  const ref = journal.add({ kind: 'run', job: 0, node, index: 0, startedAt: 0, ms: 0, sources: [], outputs: [items] });
  job.nodes[memoryKey(node)] = { run: ref, runs: 1 };
}

/** The `nth` of the deliveries that came over these connections, or else the last. */
async function deliveryTo(
  job: Job,
  journal: StepJournal,
  { plan }: PreparedWorkflow,
  edges: readonly Edge[],
  nth: number,
): Promise<Delivery | undefined> {
  const deliveries: Delivery[] = [];
  for (const { from, output } of edges) {
    const latest = await whenLoaded(() => findRunRef(job, plan, journal, from));
    for (const { ref, entry } of await chain(journal, 'run', latest))
      if (entry.outputs[output]?.length) deliveries.push({ run: ref, output });
  }
  deliveries.sort((a, b) => a.run - b.run);
  return deliveries[nth] ?? deliveries.at(-1);
}
