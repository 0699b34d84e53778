import { jsonReply, type Reply } from '@millrace/node-kit';

/** What a sender is told to wait, in seconds, while the database is away. */
export const RETRY_AFTER = '2';

export function refusal(status: number, message: string): Reply {
  return jsonReply(status, { code: status, message });
}

export function unavailable(): Reply {
  const { status, headers, body } = refusal(503, 'The event could not be stored. Send it again');
  return { status, headers: { ...headers, 'retry-after': RETRY_AFTER }, body };
}
