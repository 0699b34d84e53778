import { hash } from 'node:crypto';
import { NodeOutside } from '@millrace/catalog';
import { pendingIndexes, runIndexOf } from '@millrace/engine';
import {
  type CodeResult,
  type CodeTask,
  type CredentialDefinition,
  Disk,
  evaluateDeferred,
  type Files,
  type History,
  type HttpRequest,
  type HttpResponse,
  type Memory,
  type NodeContext,
} from '@millrace/node-kit';
import { type Item, type Json, type JsonObject, type OnError, onErrorOf } from '@millrace/workflow';
import { historyIn } from './history.ts';
import { memoryOf } from './memory.ts';
import { Scope } from './scope.ts';
import type { StepState, Turn } from './step-state.ts';
import { sendTraced } from './traced-calls.ts';

const MOST_LOG_LINES = 1000;

/** What a node has during one go. */
export class Context implements NodeContext<unknown> {
  readonly version: number;
  readonly inputs: Item[][];
  readonly items: Item[];
  readonly carry: Json | undefined;
  readonly #scope: Scope;

  constructor(
    private readonly step: StepState,
    private readonly turn: Turn,
    private readonly signal: AbortSignal,
  ) {
    this.version = turn.node.typeVersion;
    this.inputs = turn.inputs;
    this.items = turn.inputs[0]!;
    this.carry = turn.attempt.carry;
    this.#scope = new Scope(step, turn);
  }

  get typed(): unknown {
    return this.turn.prepared.parameters;
  }

  get onError(): OnError {
    return onErrorOf(this.turn.node);
  }

  get timezone(): string {
    return this.turn.workflow.timezone(this.step.services.config.timezone);
  }

  get files(): Files {
    return this.step.files;
  }

  get maxFileBytes(): number {
    return this.step.services.config.maxFileMb * 2 ** 20;
  }

  get disk(): Disk {
    return new Disk(this.step.services.config);
  }

  get memory(): Memory {
    return memoryOf(this.step, this.turn);
  }

  pending(limit?: number): number[] {
    return pendingIndexes(this.turn.attempt, this.items.length, limit);
  }

  async parameters(itemIndex = 0): Promise<unknown> {
    return (await this.parametersFor([itemIndex]))(itemIndex);
  }

  parametersFor(itemIndexes: number[]): Promise<(itemIndex: number) => unknown> {
    return this.turn.prepared.evaluate(this.#scope, itemIndexes, this.step.services.sandbox);
  }

  evaluate(deferred: unknown, itemIndex: number, variables: JsonObject): Promise<unknown> {
    return evaluateDeferred(deferred, this.#scope, itemIndex, this.step.services.sandbox, variables);
  }

  credential(type: string): Promise<JsonObject> {
    return this.step.services.catalog.credentialOf(this.turn.node, type);
  }

  async http(request: HttpRequest): Promise<HttpResponse> {
    return this.#outside().http(request);
  }

  async withClient<Data, Client, T>(
    credential: CredentialDefinition<Data, Client>,
    use: (client: Client) => Promise<T>,
  ): Promise<T> {
    return this.#outside().withClient(credential, use);
  }

  #outside(): NodeOutside {
    const { step, turn, signal } = this;
    if (!turn.traits.effect) throw new Error('Only a node that declares an effect may make calls');
    const { catalog, outbound } = step.services;
    return new NodeOutside(catalog, outbound, turn.node, signal, (request) => sendTraced(step, turn, request, signal));
  }

  pageLink(): { url: string; token: string } {
    const token = this.step.services.cipher.sign(`page ${this.idempotencyKey(0)}`);
    return { url: `${this.#scope.resumeUrl().replace('/webhook-waiting/', '/form-waiting/')}&token=${token}`, token };
  }

  /** It names the item by the calls that led to it, so a call that is made again gives the same keys. */
  idempotencyKey(itemIndex: number): string {
    const { cursor, journal, previous } = this.step;
    const way = cursor.jobs.map((job) => {
      const { node, indexes, position } = job.current!;
      return [node, runIndexOf(job, node), job === this.turn.job ? itemIndex : (indexes?.[position] ?? position)];
    });
    return hash('sha256', JSON.stringify([previous.origin.firstTry ?? journal.id, ...way.flat()])).slice(0, 32);
  }

  async runCode(task: CodeTask): Promise<CodeResult> {
    const items = task.items ?? this.items;
    const result = await this.step.services.sandbox.runCode(task, {
      scope: this.#scope,
      items,
      itemIndexes: task.items ? [...items.keys()] : this.pending(),
      files: this.files,
      http: this.turn.traits.effect ? (request) => this.http(request) : undefined,
      signal: this.signal,
    });
    const { attempt } = this.turn;
    if (result.logs?.length) attempt.logs = [...(attempt.logs ?? []), ...result.logs].slice(0, MOST_LOG_LINES);
    return result;
  }

  history(scope: 'node' | 'workflow'): History {
    const { workflow, node } = this.turn;
    return historyIn(
      this.step.services.storage,
      workflow.snapshot.workflowId + (this.step.previous.origin.isTest ? '/test' : ''),
      scope === 'node' ? node.name : undefined,
      this.idempotencyKey(0),
    );
  }

  setCustomData(key: string, value: string): void {
    this.#scope.setCustomData(key, value);
  }

  warn(message: string): void {
    this.#scope.warn(message);
  }
}
