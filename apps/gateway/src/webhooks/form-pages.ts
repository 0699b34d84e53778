// The pages that the gateway shows when no node has one.

import { pageReply, type Reply } from '@millrace/node-kit';

const TITLES: Record<number, string> = {
  401: 'You may not open this form',
  403: 'You may not open this form',
  404: 'This form is not available',
  413: 'That is too much to send',
  429: 'Please try again in a moment',
  503: 'Please try again in a moment',
  504: 'Your answers have been received',
};

export function workingPage(): Reply {
  const page = { title: 'One moment', description: 'The workflow is running. This page goes on by itself.' };
  return pageReply(200, page, { refresh: '1' });
}

/** Shows a refusal as a page. Any other reply stays as it is. */
export function asPage(reply: Reply): Reply {
  const { status, headers, body = '' } = reply;
  if (status < 400 || !headers['content-type']?.startsWith('application/json')) return reply;
  return pageReply(status, { title: TITLES[status] ?? 'Something went wrong', description: messageIn(body) }, headers);
}

function messageIn(body: string): string | undefined {
  try {
    const { message } = JSON.parse(body) as { message?: unknown };
    return typeof message === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}
