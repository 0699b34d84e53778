import { jsonReply, type Reply } from '@millrace/node-kit';

/** What a sender is told to wait, in seconds. */
export const RETRY_AFTER = '2';

export function refusal(status: number, message: string): Reply {
  return jsonReply(status, { code: status, message });
}

export function comeBackLater(status: 429 | 503, message: string): Reply {
  const reply = refusal(status, message);
  return { ...reply, headers: { ...reply.headers, 'retry-after': RETRY_AFTER } };
}
