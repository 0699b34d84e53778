import {
  type HttpResponse,
  type ItemFailure,
  type JsonObject,
  NodeError,
  retryAfterMs,
  toNodeError,
  toText,
} from '@millrace/node-kit';
import { bodyOf } from './response.ts';

const EXCERPT_CHARACTERS = 500;
/** From this version an error item has `details` beside `error`. */
const DETAILS_VERSION = 4.5;

export class StatusError extends NodeError {
  /** The status and body, as `details` shows them. */
  readonly reply: JsonObject;

  constructor(response: HttpResponse) {
    const { status, statusMessage } = response;
    const body = bodyOf(response);
    const message = `The service answered ${status} ${statusMessage}`.trim();
    const description = toText(body).slice(0, EXCERPT_CHARACTERS).toWellFormed();
    super(message, {
      description,
      httpCode: String(status),
      retryAfterMs: retryAfterMs(response),
      value: { message: description ? `${message}: ${description}` : message, status },
    });
    this.reply = { httpCode: String(status), body };
  }
}

/** Throws an outage on. */
export function failureOf(thrown: unknown, index: number, version: number): ItemFailure {
  const error = toNodeError(thrown);
  if (version < DETAILS_VERSION) return { index, error };
  const details = {
    message: error.message,
    description: error.details.description ?? '',
    ...(error instanceof StatusError && error.reply),
    context: { itemIndex: index },
  };
  return { index, error: new NodeError(error.message, { ...error.details, fields: { details } }) };
}
