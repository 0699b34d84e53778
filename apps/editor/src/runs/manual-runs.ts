import { planStep, record, type Results, Topology } from '@millrace/partial-runs';
import { createStore, type StoreApi } from 'zustand';
import { api, ApiError, patiently, pause } from '../api/client.ts';
import type { Listener } from '../api/types.ts';
import { setPin } from '../draft/edits.ts';
import type { History } from '../draft/history.ts';
import type { Saver } from '../draft/saver.ts';
import { attempt, toast } from '../ui/toasts.tsx';
import { executionOf, followJob, type JobRuns } from './job-runs.ts';
import { forgetRun, noteRun, type Scope, takeRun } from './unfinished.ts';

const LISTENER_POLL_MS = 400;

interface RunRequest {
  trigger?: string;
  sample?: string;
  keepListening?: boolean;
  destination?: string;
  pass?: number;
  reuse?: Record<string, string>;
  skip?: string[];
}

export interface Ended extends JobRuns {
  jobId: string;
}

interface State {
  results: Results;
  busy: boolean;
  listener?: Listener;
  /** The run in progress, or else the last one. */
  latest?: Ended;
}

/** Runs the draft on the real engine, and keeps each node's last result. */
export class ManualRuns {
  readonly store: StoreApi<State>;
  #following = new AbortController();

  constructor(
    private readonly history: History,
    private readonly saver: Saver,
    results: Results,
  ) {
    this.store = createStore<State>(() => ({ results, busy: false }));
  }

  get results(): Results {
    return this.store.getState().results;
  }

  /** Runs all that a trigger leads to. Gives the last execution, or none if no request came. */
  runFrom(trigger: string, more: Pick<RunRequest, 'sample' | 'keepListening'> = {}): Promise<Ended | undefined> {
    const hidesPin = more.sample !== undefined || more.keepListening;
    const topology = new Topology(hidesPin ? setPin(this.history.draft, trigger) : this.history.draft);
    return this.#run(topology, { trigger, ...more }, { replaced: [...topology.graph.reach([trigger])] });
  }

  /** Runs one node, and whatever before it is out of date. In a loop, it stops at this pass, counted from 0. */
  async step(destination: string, triggers: string[], pass?: number): Promise<Ended | undefined> {
    const topology = new Topology(this.history.draft);
    const { trigger, run, reuse, skip } = planStep(topology, this.results, destination, triggers);
    const scope = { skipped: skip, replaced: run, cutShort: [...topology.loop(destination)] };
    const ended = await this.#run(topology, { trigger, destination, pass, reuse, skip }, scope).catch(
      (error: unknown) => this.#forgetRemoved(error),
    );
    if (ended?.status === 'success' && !ended.runs.some(({ node }) => node === destination)) {
      toast(`${destination} was not reached: nothing was sent to it`, 'warning');
    }
    return ended;
  }

  /** Goes on watching the run that was in progress when this tab last left the workflow. */
  async resume(): Promise<void> {
    const run = this.saver.stored && takeRun(this.saver.stored.id);
    if (run) await this.#whileBusy((signal) => this.#follow(run.jobId, new Topology(run.workflow), run.scope, signal));
  }

  async stop(): Promise<void> {
    const { listener, latest } = this.store.getState();
    if (listener) await api.delete(`/workflows/${this.saver.stored!.id}/listener`);
    if (latest?.finished === false) await api.post(`/executions/${latest.jobId}/stop`);
  }

  /** Stops watching. What runs on the server goes on. */
  leave(): void {
    this.#following.abort();
    this.#following = new AbortController();
  }

  /** Stores the results with the workflow, so that they outlast a reload. */
  keep(results: Results): void {
    this.store.setState({ results });
    const present = new Set(this.history.draft.nodes.map(({ id }) => id));
    const body = Object.fromEntries(Object.entries(results).filter(([id]) => present.has(id)));
    const { stored } = this.saver;
    if (stored) attempt(() => api.put(`/workflows/${stored.id}/results`, body));
  }

  /** Retention may have removed the execution that holds a result. Repeating its effects is left to the person. */
  #forgetRemoved(error: unknown): never {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    const kept = Object.entries(this.results).filter(([, { jobId }]) => !error.message.includes(executionOf(jobId)));
    if (kept.length === Object.keys(this.results).length) throw error;
    this.keep(Object.fromEntries(kept));
    throw new Error('Some earlier results are no longer stored. Run the step again to make them anew');
  }

  async #whileBusy<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.store.getState().busy) throw new Error('A run is in progress. Wait for it, or stop it');
    this.store.setState({ busy: true });
    try {
      return await work(this.#following.signal);
    } finally {
      this.store.setState({ busy: false, listener: undefined });
    }
  }

  #run(topology: Topology, request: RunRequest, scope: Scope): Promise<Ended | undefined> {
    return this.#whileBusy(async (signal) => {
      const { id } = await this.saver.flush();
      const started = await api.post<{ executionId?: string; listener?: Listener }>(`/workflows/${id}/runs`, request);
      let ended: Ended | undefined;
      for await (const jobId of started.listener ? this.#heard(id, started.listener, signal) : [started.executionId!]) {
        ended = await this.#follow(jobId, topology, scope, signal);
      }
      return ended;
    });
  }

  async *#heard(workflowId: string, first: Listener, signal: AbortSignal): AsyncGenerator<string> {
    const seen = new Set<string>();
    for (let listener = first; ; listener = await patiently(`/workflows/${workflowId}/listener`, signal)) {
      this.store.setState({ listener: listener.listening ? listener : undefined });
      const fresh = listener.executionIds.filter((id) => !seen.has(id));
      for (const id of fresh) seen.add(id);
      yield* fresh;
      if (!listener.listening) return;
      await pause(LISTENER_POLL_MS, signal);
    }
  }

  async #follow(jobId: string, topology: Topology, scope: Scope, signal: AbortSignal): Promise<Ended> {
    const before = this.results;
    const workflowId = this.saver.stored!.id;
    noteRun(workflowId, { jobId, scope, workflow: topology.workflow });
    const after = ({ runs, status }: JobRuns): Results => {
      const unfinished = status === 'success' ? [] : runs.flatMap(({ node }) => [...topology.loop(node)]);
      return record(topology, before, { ...scope, jobId, runs, cutShort: [...(scope.cutShort ?? []), ...unfinished] });
    };
    const job = await followJob(jobId, signal, (job) =>
      this.store.setState({ latest: { ...job, jobId }, results: after(job) }),
    );
    forgetRun(workflowId);
    this.keep(after(job));
    return { ...job, jobId };
  }
}
