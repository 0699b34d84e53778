import { STATUS_CODES } from 'node:http';
import { pendingIndexes } from '@millrace/engine';
import type { Waitpoint } from '@millrace/journal';
import type { HttpRequest, HttpResponse, ItemFailure, Outputs } from '@millrace/node-kit';
import { type Director, type Outcome, type StepState, takeTurn, type Turn } from '@millrace/steps';
import { type Item, type Json, type JsonObject, NodeError } from '@millrace/workflow';
import { describeCalls, describeRequest, Offline, REMOVE_DUPLICATES, speaksHttp } from './calls.ts';

/** The answer to one call: the node's items for it, a failure, or the reply of an HTTP service. */
export interface Mock {
  items?: JsonObject[];
  output?: number;
  error?: string;
  status?: number;
  headers?: Record<string, string>;
  body?: Json;
}

export interface Mocked {
  /** Its name. */
  workflow: string;
  node: string;
  call: JsonObject;
}

/** It ends the rehearsal, so no setting of a node can swallow it. */
export class Unmocked extends Error {}

function responseOf({ status = 200, headers = {}, body }: Mock): HttpResponse {
  const type = typeof body === 'string' ? 'text/plain; charset=utf-8' : 'application/json';
  return {
    status,
    statusMessage: STATUS_CODES[status] ?? '',
    headers: { 'content-type': type, ...Object.fromEntries(new Headers(headers)) },
    body: Buffer.from(typeof body === 'string' ? body : (JSON.stringify(body) ?? '')),
  };
}

/** Answers effects from a test's mocks, notes their calls, and keeps a clock that only waits move. */
export class Mocks implements Director {
  readonly calls: Mocked[] = [];
  readonly #used = new Map<Mock[], number>();
  #turns = 0;

  /** `mocks` go by `Node` or `Workflow/Node`. Each call takes the next of its list, and the last one repeats. */
  constructor(
    private readonly mocks: ReadonlyMap<string, Mock[]>,
    private now: number,
  ) {}

  chance(): { now: number; seed: string } {
    return { now: this.now, seed: String(this.#turns) };
  }

  wait({ until, webhook }: Waitpoint): void {
    if (until === undefined)
      throw new Unmocked(`"${webhook?.node}" waits for a request. Mock it with the items that resume it`);
    // The time that the step has taken is not part of the wait.
    this.now += Math.max(0, Math.ceil((until - Date.now()) / 1000) * 1000);
  }

  async takeTurn(step: StepState, turn: Turn): Promise<Outcome> {
    const { workflow, node, traits } = turn;
    this.#turns++;
    const mocks = this.mocks.get(`${workflow.snapshot.name}/${node.name}`) ?? this.mocks.get(node.name);
    if (mocks?.some(({ items }) => items) || (mocks && !speaksHttp(turn))) {
      const isReply = ({ items, error }: Mock): boolean => !items && error === undefined;
      if (mocks.some(isReply))
        throw new Unmocked(
          `Every mock of "${node.name}" needs items or an error. A status and a body are for HTTP Request and Code`,
        );
      return takeTurn(step, turn, () => this.#standIn(step, turn, mocks));
    }
    if (speaksHttp(turn)) return this.#runOffline(step, turn, mocks);
    // The history of duplicates is in the rehearsal's own store.
    if (traits.effect && node.type !== REMOVE_DUPLICATES)
      throw new Unmocked(`"${node.name}" is an effect, and has no mock`);
    return takeTurn(step, turn);
  }

  #note({ workflow, node }: Turn, call: JsonObject, mocks: Mock[]): Mock {
    const used = this.#used.get(mocks) ?? 0;
    this.#used.set(mocks, used + 1);
    this.calls.push({ workflow: workflow.snapshot.name, node: node.name, call });
    return mocks[Math.min(used, mocks.length - 1)]!;
  }

  async #runOffline(step: StepState, turn: Turn, mocks: Mock[] | undefined): Promise<Outcome> {
    let unmocked: HttpRequest | undefined;
    // Requests start together, and take their mocks in that order however long their bodies take to read.
    let queue: Promise<unknown> = Promise.resolve();
    const answer = async (request: HttpRequest): Promise<HttpResponse> => {
      if (!mocks) unmocked ??= request;
      const noting = queue.then(async () =>
        this.#note(turn, await describeRequest(request), mocks ?? [{ error: 'No mock' }]),
      );
      queue = noting.catch(() => {});
      const mock = await noting;
      if (mock.error !== undefined) throw new NodeError(mock.error);
      return responseOf(mock);
    };
    const outcome = await takeTurn(step, turn, (_step, _turn, signal) =>
      turn.prepared.type!.run!(new Offline(step, turn, signal, answer)),
    );
    if (unmocked) throw new Unmocked(`"${turn.node.name}" calls ${unmocked.method} ${unmocked.url}, and has no mock`);
    return outcome;
  }

  async #standIn(step: StepState, turn: Turn, mocks: Mock[]): Promise<Outputs> {
    const { attempt, inputs, traits } = turn;
    const isOnce = traits.failsAsOneItem === true || traits.takesRequest === true;
    const indexes = pendingIndexes(attempt, inputs[0]!.length, isOnce ? 1 : Infinity);
    const outputs = Array.from({ length: traits.outputs ?? 1 }, (): Item[] => []);
    const failures: ItemFailure[] = [];
    for (const [at, call] of (await describeCalls(step, turn, indexes)).entries()) {
      const index = indexes[at]!;
      const isFaulty = typeof call.error === 'string' && Object.keys(call).length === 1;
      const { items = [], output = 0, error } = isFaulty ? (call as Mock) : this.#note(turn, call, mocks);
      if (error !== undefined && isOnce) throw new NodeError(error);
      if (error !== undefined) failures.push({ index, error: new NodeError(error) });
      else if (!outputs[output]) throw new NodeError(`The mock names output ${output}, which the node does not have`);
      else for (const json of items) outputs[output].push({ json, pairedItem: index });
    }
    return { outputs, failures };
  }
}
