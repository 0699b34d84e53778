import { messageOf, NodeError, type NodeErrorDetails } from '@millrace/workflow';

/** A value or an error, in a form that survives JSON. An empty object is undefined. */
export interface Answer {
  value?: unknown;
  /** NaN or an infinity. */
  number?: string;
  error?: { message: string } & Pick<NodeErrorDetails, 'description'>;
}

export function answerWith(value: unknown): Answer {
  return typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : { value };
}

export function refusal(thrown: unknown): Answer {
  const description = thrown instanceof NodeError ? thrown.details.description : undefined;
  return { error: { message: messageOf(thrown), description } };
}

/** The value, or a `NodeError` with these details. */
export function outcomeOf({ value, number, error }: Answer, details?: NodeErrorDetails): unknown {
  if (!error) return number === undefined ? value : Number(number);
  const { message, description } = error;
  return new NodeError(message, { ...details, ...(typeof description === 'string' && { description }) });
}

export function valueOf(answer: Answer): unknown {
  const outcome = outcomeOf(answer);
  if (answer.error) throw outcome;
  return outcome;
}
