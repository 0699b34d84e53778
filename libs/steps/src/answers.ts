import { lastNodeReply, type Reply } from '@millrace/node-kit';
import { type Item, NodeError } from '@millrace/workflow';
import type { StepState, Turn } from './step-state.ts';

/** A node's own answer. It counts only for a request that waits for one, and never for a caller's. */
export function answerFromNode(step: StepState, { job, workflow, node }: Turn, reply: Reply): void {
  if (step.modeOf(job) === 'integrated') {
    const takesRequests = (name: string): boolean => {
      const { type, traits } = workflow.node(name);
      return type?.trigger?.on === 'webhook' || traits.takesRequest === true;
    };
    if (![...workflow.graph.upstream(node.name).keys()].some(takesRequests)) {
      throw new NodeError("A sub-workflow cannot answer its caller's request", {
        description: 'Return the data, and respond in the workflow that has the Webhook node.',
      });
    }
    if (step.request?.seq === 0) return;
  }
  if (step.request?.answer.by === 'responder') step.answer(reply);
}

/** Answers a request that waits for the last node, when the execution ends or is suspended. */
export function answerFromItems(step: StepState, items: Item[]): void {
  const answer = step.request?.answer;
  if (answer?.by === 'lastNode') step.answer(lastNodeReply(answer, items));
}
