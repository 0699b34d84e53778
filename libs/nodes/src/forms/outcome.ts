import { isObject, jsonReply, type Reply, submittedPage, toText } from '@millrace/node-kit';
import type { Form } from './form.ts';

/** A browser must follow with a GET, or it would send the answers on. */
export function seeOther(location: string): Reply {
  return { status: 303, headers: { location, 'cache-control': 'no-store' } };
}

/** Turns the answer to a stored submission into what its sender sees. A refusal or failure is left to the gateway. */
export function outcomeOf(form: Form, reply: Reply, isBrowser: boolean): Reply {
  const { status, headers, body, file } = reply;
  const redirectURL = status < 300 ? form.redirectUrl : status < 400 ? headers.location : undefined;
  if (redirectURL) return isBrowser ? seeOther(redirectURL) : jsonReply(200, { redirectURL });
  const isJson = headers['content-type']?.startsWith('application/json');
  if (!isBrowser || status >= 300 || file || (body?.length && !isJson)) return reply;
  return submittedPage({ description: submittedTextIn(body) || form.thanks, css: form.css });
}

/** A Respond to Webhook node sets the text with `{"formSubmittedText": "…"}`. */
function submittedTextIn(body: Reply['body'] = ''): string {
  try {
    const value: unknown = JSON.parse(body);
    return isObject(value) ? toText(value.formSubmittedText) : '';
  } catch {
    return '';
  }
}
