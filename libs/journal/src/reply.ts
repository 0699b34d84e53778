import type { Reply } from '@millrace/node-kit';

interface StoredReply extends Omit<Reply, 'body'> {
  text?: string;
  base64?: string;
}

export function encodeReply({ status, headers, body }: Reply): string {
  const stored: StoredReply =
    typeof body === 'object'
      ? { status, headers, base64: Buffer.from(body).toString('base64') }
      : { status, headers, text: body };
  return JSON.stringify(stored);
}

export function decodeReply(text: string): Reply {
  const { status, headers, text: body, base64 } = JSON.parse(text) as StoredReply;
  return { status, headers, body: base64 === undefined ? body : Buffer.from(base64, 'base64') };
}
