import { CONFIG, type Config } from '@millrace/config';
import { executionOf, recordId } from '@millrace/journal';
import { COMMITTED, Pattern, type StepLease, type StepMessage } from '@millrace/messaging';
import { Log, Metrics } from '@millrace/telemetry';
import { Controller, Inject } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { StepHandler } from './step-handler.ts';

type Verdict = typeof COMMITTED | 'deferred';

@Controller()
export class WorkerController {
  readonly #inHand = new Map<string, Promise<Verdict>>();

  constructor(
    @Inject(CONFIG) { workerSlots }: Config,
    private readonly handler: StepHandler,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {
    metrics.gauge('busy_slots', 'Steps that the worker has in hand', [], async () => [[{}, this.#inHand.size]]);
    metrics.gauge('slots', 'Steps that the worker can have in hand', [], async () => [[{}, workerSlots]]);
  }

  /** A step that comes again while it is still in hand, as after a restart of NATS, is not run again. */
  @MessagePattern(Pattern.step)
  step(@Payload() step: StepMessage, @Ctx() lease: StepLease): Promise<Verdict> {
    const id = recordId(step.journal, step.seq);
    let verdict = this.#inHand.get(id);
    if (!verdict) this.#inHand.set(id, (verdict = this.#judge(id, step, lease)));
    return verdict;
  }

  async #judge(id: string, step: StepMessage, lease: StepLease): Promise<Verdict> {
    const began = performance.now();
    try {
      this.metrics.steps.inc({ outcome: await this.handler.handle(step, lease) });
      return COMMITTED;
    } catch (error) {
      this.log.warn('A step will be delivered again', error, {
        executionId: executionOf(step.journal),
        traceId: step.previous?.origin.trace?.traceId,
        seq: step.seq,
      });
      this.metrics.steps.inc({ outcome: 'deferred' });
      return 'deferred';
    } finally {
      this.#inHand.delete(id);
      this.metrics.stepSeconds.observe((performance.now() - began) / 1000);
    }
  }
}
