import type { Reply } from '@millrace/node-kit';

export function encodeReply(reply: Reply): string {
  return JSON.stringify(reply);
}

export function decodeReply(text: string): Reply {
  return JSON.parse(text) as Reply;
}
