import { jsonReply, messageOf, type Reply } from '@millrace/node-kit';

/** Thrown to turn a request away. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, headers?: Record<string, string>) {
    super(message);
    this.reply = jsonReply(status, { code: status, message });
    Object.assign(this.reply.headers, headers);
  }
}

export function malformed(what: string, error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(422, `The body is not valid ${what}: ${messageOf(error)}`);
}

export function tooLarge(what: string, maxBytes: number): Refusal {
  return new Refusal(413, `${what} is larger than ${maxBytes / 2 ** 20} MiB`);
}
