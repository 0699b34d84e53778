import { jsonReply, type Reply } from '@millrace/node-kit';

/** Thrown to turn a request away. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, headers?: Record<string, string>) {
    super(message);
    this.reply = jsonReply(status, { code: status, message });
    Object.assign(this.reply.headers, headers);
  }
}
