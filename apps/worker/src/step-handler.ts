import { Catalog } from '@millrace/catalog';
import { Budget, retry } from '@millrace/concurrency';
import { crashRecord, executionOf, isFinal, type JournalRecord, UnknownFormat } from '@millrace/journal';
import { Bus, type StepLease, type StepMessage } from '@millrace/messaging';
import { type StepReport, type StepResult, StepRunner } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { messageOf, Outage } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { PoisonGuard } from './poison-guard.ts';

/** Characters of JSON. Slots count steps, and a few hundred large ones at once would not fit in memory. */
const LARGE_INPUT = 1024 * 1024;
const LARGE_INPUTS_IN_HAND = 128 * LARGE_INPUT;

/** Ends a step that has no result to give, because its journal has gone on without it. */
class Overtaken extends Outage {}

/** Takes one step from its message to its commit. Whatever it throws has the step delivered again. */
@Injectable()
export class StepHandler {
  readonly #largeInputs = new Budget(LARGE_INPUTS_IN_HAND);

  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly runner: StepRunner,
    private readonly poisonGuard: PoisonGuard,
    private readonly log: Log,
    private readonly metrics: Metrics,
    private readonly tracing: Tracing,
  ) {}

  async handle(step: StepMessage, lease: StepLease): Promise<'won' | 'lost' | 'overtaken'> {
    try {
      const result = await this.#resultOf(step, lease);
      // Also when the lease is lost: the first insert wins, and an effect that is committed is not made again.
      const outcome = await retry(
        () => this.bus.commit(result.record),
        (error) => error instanceof Outage,
      );
      if (outcome === 'won') {
        result.remember();
        if (result.report) this.#publish(result.record, result.report);
      }
      return outcome;
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      await this.bus.mend(step.journal);
      return 'overtaken';
    }
  }

  #publish({ origin }: JournalRecord, { nodeTypes, calledWorkflows, retries, failures, spans }: StepReport): void {
    const { metrics } = this;
    for (const type of nodeTypes) metrics.nodeRuns.inc({ type });
    for (const id of calledWorkflows) metrics.jobs.inc({ workflow: metrics.workflow(id) });
    if (retries > 0) metrics.nodeRetries.inc({ workflow: metrics.workflow(origin.workflowId) }, retries);
    if (failures > 0) metrics.nodeFailures.inc(failures);
    for (const span of spans) this.tracing.tracer?.write(origin.trace!, span);
  }

  async #resultOf(step: StepMessage, lease: StepLease): Promise<StepResult> {
    const isSuspect = lease.redelivered || step.repaired === true;
    if (lease.redelivered) this.metrics.redeliveries.inc();
    // A first step that is pure needs no check: if it is a duplicate, it loses. A later one must notice a stop.
    const isChecked = isSuspect || step.seq > 1;
    if (isChecked) await this.#requireDue(step);
    const previous = step.previous ?? (await this.storage.record(step.journal, step.seq - 1));
    if (!previous) throw new Outage('The record before the step cannot be read yet');

    const requireLease = (): void => {
      if (!lease.isHeld()) throw new Outage('The step may have been given to another worker');
    };
    const beforeEffect = async (): Promise<void> => {
      if (!isChecked) await this.#requireDue(step);
      requireLease();
    };
    // Once a call has left, the step goes on: giving up would throw away calls that its result can still commit.
    let hasSent = false;
    const beforeSend = (): void => {
      if (!hasSent) requireLease();
      hasSent = true;
    };
    const { size = 0 } = previous;
    const run = (careful: boolean): Promise<StepResult> => {
      const work = (): Promise<StepResult> => this.runner.run(previous, { careful, beforeEffect, beforeSend });
      return size < LARGE_INPUT ? work() : this.#largeInputs.spend(size, work);
    };
    try {
      const result = await (isSuspect ? this.poisonGuard.runSuspect(step, run) : this.poisonGuard.run(run));
      return result ?? (await this.#crashed(previous, 'One step of the execution crashed every worker that ran it'));
    } catch (error) {
      if (error instanceof Outage || error instanceof UnknownFormat) throw error;
      this.log.error('A step crashed', error, {
        executionId: executionOf(step.journal),
        traceId: previous.origin.trace?.traceId,
        seq: step.seq,
      });
      return this.#crashed(previous, messageOf(error));
    }
  }

  async #crashed(previous: JournalRecord, message: string): Promise<StepResult> {
    // The snapshot may be the very thing that cannot be read.
    const workflow = await this.catalog.snapshot(previous.origin.snapshot).catch(() => undefined);
    const discard = workflow?.discards(previous.origin, 'crashed');
    return { record: crashRecord(previous, Date.now(), message, discard), remember: () => {} };
  }

  /** A step that is published again looks like a first delivery, so only the store can tell. */
  async #requireDue({ journal, seq }: StepMessage): Promise<void> {
    const [row, isCommitted] = await Promise.all([this.storage.row(journal), this.storage.hasRecord(journal, seq)]);
    if (isCommitted || !row || row.stopRequested || isFinal(row.status)) throw new Overtaken();
  }
}
