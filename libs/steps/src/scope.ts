import { findRun, LinkTracer, memoryKey, type NodeRun, runIndexOf, warn } from '@millrace/engine';
import type { RunFacts, RunScope, StaticDataKind } from '@millrace/expressions';
import { executionOf } from '@millrace/journal';
import { type Delivery, type Item, type JsonObject, NodeError, NotLoaded } from '@millrace/workflow';
import { readStaticData, writeStaticData } from './static-data.ts';
import type { StepState, Turn } from './step-state.ts';

const MOST_CUSTOM_KEYS = 50;
const LONGEST_CUSTOM_TEXT = 1024;

/** What expressions and code see of one node run. */
export class Scope implements RunScope {
  #facts: RunFacts | undefined;
  #tracers: Map<string, LinkTracer> | undefined;
  #variables: Record<string, string> | undefined;

  constructor(
    private readonly step: StepState,
    private readonly turn: Turn,
  ) {}

  get facts(): RunFacts {
    return (this.#facts ??= this.#gatherFacts());
  }

  /** The first input that got a delivery. */
  get source(): Delivery | undefined {
    return this.turn.attempt.sources.find((source) => source !== null);
  }

  input(index?: number): Item[] {
    const { allInputs } = this.turn;
    return (index === undefined ? allInputs.find((items) => items.length > 0) : allInputs[index]) ?? [];
  }

  isExecuted(node: string): boolean {
    return this.#run(node) !== undefined;
  }

  output(node: string, output?: number, run?: number): Item[] {
    const { outputs } = this.#requireRun(node, run);
    const { workflow, node: reader } = this.turn;
    const index = output ?? workflow.graph.upstream(reader.name).get(node)?.output ?? 0;
    const items = outputs[index];
    if (!items && output !== undefined && !(index >= 0 && index < (workflow.node(node).traits.outputs ?? 1))) {
      throw new NodeError(`The node "${node}" has no output ${index}`);
    }
    return items ?? [];
  }

  linkedItem(node: string, itemIndex: number): Item | undefined {
    const tracer = this.#tracers?.get(node) ?? this.#newTracer(node);
    const delivery = this.source;
    if (!delivery || !this.input()[itemIndex])
      throw new NodeError(`There is no input item ${itemIndex} to trace to "${node}"`);
    const item = tracer.trace({ delivery, item: itemIndex });
    if (!item)
      this.warn(`An item came by a way that does not pass "${node}", so $('${node}').item has no value for it`);
    else if (tracer.guessedAt !== undefined) {
      this.warn(
        `$('${node}').item goes by position through "${tracer.guessedAt}", which did not link its items. ` +
          'That is wrong if it changed their order: set pairedItem there',
      );
    }
    return item;
  }

  latestRunIndex(node: string): number {
    return this.#run(node)?.index ?? -1;
  }

  nodeContext(node: string): JsonObject {
    this.#requireNode(node);
    return this.turn.job.nodes[memoryKey(node)]?.state ?? {};
  }

  nodeParameters(node: string): JsonObject {
    this.#requireNode(node);
    return this.turn.workflow.node(node).parameters;
  }

  resumeUrl(): string {
    const { journal, services } = this.step;
    return `${services.config.publicUrl}/webhook-waiting/${journal.id}?signature=${services.cipher.sign(journal.id)}`;
  }

  variables(): Record<string, string> {
    if (this.#variables) return this.#variables;
    throw new NotLoaded(this.step.services.catalog.variableValues().then((values) => void (this.#variables = values)));
  }

  customData(): Record<string, string> {
    return this.step.cursor.customData ?? {};
  }

  setCustomData(key: string, value: string): void {
    const data = this.customData();
    if (key.length > LONGEST_CUSTOM_TEXT || value.length > LONGEST_CUSTOM_TEXT) {
      this.warn(`Custom data is cut at ${LONGEST_CUSTOM_TEXT} characters`);
    }
    const name = key.slice(0, LONGEST_CUSTOM_TEXT);
    if (!Object.hasOwn(data, name) && Object.keys(data).length >= MOST_CUSTOM_KEYS) {
      return this.warn(`An execution keeps ${MOST_CUSTOM_KEYS} keys of custom data, so "${name}" is left out`);
    }
    this.step.cursor.customData = { ...data, [name]: value.slice(0, LONGEST_CUSTOM_TEXT) };
  }

  staticData(kind: StaticDataKind): JsonObject {
    return readStaticData(this.step, this.turn, this.#staticScope(kind));
  }

  setStaticData(kind: StaticDataKind, data: JsonObject): void {
    writeStaticData(this.step, this.turn, this.#staticScope(kind), data);
  }

  warn(text: string, parameter?: string): void {
    warn(this.turn.attempt, text, parameter);
  }

  #staticScope(kind: StaticDataKind): string {
    return kind === 'global' ? kind : `node:${this.turn.node.name}`;
  }

  #requireNode(node: string): void {
    if (!this.turn.workflow.graph.has(node)) throw new NodeError(`The workflow has no node named "${node}"`);
  }

  #run(node: string, index?: number): NodeRun | undefined {
    this.#requireNode(node);
    return findRun(this.turn.job, this.turn.workflow.plan, this.step.journal, node, index);
  }

  #requireRun(node: string, index = -1): NodeRun {
    const run = this.#run(node, index);
    if (run) return run;
    throw new NodeError(index === -1 ? `The node "${node}" has not run` : `The node "${node}" has no run ${index}`, {
      description: `Test $('${node}').isExecuted first, or connect the node so that it runs before this one.`,
    });
  }

  #newTracer(node: string): LinkTracer {
    const { graph } = this.turn.workflow;
    this.#requireRun(node);
    if (!graph.upstream(this.turn.node.name).has(node)) {
      throw new NodeError(`No connection leads from "${node}" to this node, so no item is linked to it`, {
        description: `Read it with $('${node}').first(), .last() or .all().`,
      });
    }
    const tracer = new LinkTracer(this.step.journal, graph, node);
    (this.#tracers ??= new Map()).set(node, tracer);
    return tracer;
  }

  #gatherFacts(): RunFacts {
    const { step, source } = this;
    const { job, workflow, node, traits } = this.turn;
    const { workflowId, name, active } = workflow.snapshot;
    const sender = source && step.journal.get('run', source.run);
    const staged = step.services.director?.chance(this.turn);
    return {
      workflow: { id: workflowId, name, active },
      isolationKey: staged ? `${workflow.id} staged` : workflow.id,
      executionId: executionOf(step.journal.id),
      mode: step.previous.origin.isTest ? 'manual' : step.modeOf(job),
      nodeName: node.name,
      nodeId: node.id,
      nodeVersion: node.typeVersion,
      runIndex: runIndexOf(job, node.name),
      prevNode: { name: sender?.node ?? '', outputIndex: source?.output ?? 0, runIndex: sender?.index ?? 0 },
      timezone: workflow.timezone(step.services.config.timezone),
      frozen: staged
        ? { ...staged, inCode: true }
        : traits.effect
          ? { now: step.previous.at, seed: `${step.journal.id}:${step.journal.seq}` }
          : undefined,
    };
  }
}
