import { Counter, Registry } from 'prom-client';

/** What one process counts. */
export class Metrics {
  readonly registry = new Registry();

  readonly webhookAnswers = this.#counter('webhook_answers', 'Webhook requests answered, by status code', ['code']);
  readonly executions = this.#counter('executions', 'Executions ended, by workflow and status', ['workflow', 'status']);
  readonly steps = this.#counter('steps', 'Steps run, by what became of their result', ['outcome']);
  readonly repairs = this.#counter('repairs', 'Lost steps that were published again');
  readonly sandboxRestarts = this.#counter('sandbox_restarts', 'Times that the sandbox process was replaced');

  #counter<Label extends string = never>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return new Counter({ name: `millrace_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
