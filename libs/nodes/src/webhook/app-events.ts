// What the triggers of apps that push their events have in common.

import {
  type IncomingRequest,
  isObject,
  type Item,
  type JsonObject,
  jsonReply,
  parseJson,
  type Reception,
  type WebhookBehaviour,
  type WebhookContext,
} from '@millrace/node-kit';
import { malformed, Refusal } from './refusal.ts';

const RECEIVED = jsonReply(200, { ok: true });

/** For an event that the trigger does not want. The app must not send it again. */
export const IGNORED: Reception = { refusal: RECEIVED };

/** Apps send an event again when its answer is late or lost, with the same `id`. */
export function accepted(item: Item, id: unknown): Reception {
  const idempotency = id === undefined ? undefined : { key: JSON.stringify(id) };
  return { outputs: [[item]], answer: { by: 'gateway', reply: RECEIVED }, idempotency };
}

export async function eventIn(request: IncomingRequest): Promise<JsonObject> {
  const text = (await request.body()).toString();
  try {
    const event = parseJson(text);
    if (!isObject(event)) throw new Error('it is no object');
    return event;
  } catch (error) {
    throw malformed('JSON', error);
  }
}

/** Serves `/webhook/<webhookId>/webhook`. `receive` may throw `Refusal`. */
export function appWebhook<P>(
  receive: (request: IncomingRequest, context: WebhookContext<P>) => Promise<Reception>,
): WebhookBehaviour<P> {
  return {
    route: () => ({ methods: ['POST'], path: '', suffix: 'webhook' }),
    preflight: () => ({ status: 204, headers: { allow: 'POST' } }),
    receive: (request, context) =>
      receive(request, context).catch((error: unknown) => {
        if (error instanceof Refusal) return { refusal: error.reply };
        throw error;
      }),
  };
}
