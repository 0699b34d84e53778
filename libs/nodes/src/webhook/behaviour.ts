import {
  headerOf,
  type IncomingRequest,
  type Item,
  type JsonObject,
  messageOf,
  type Reception,
  type Traits,
  type WebhookBehaviour,
  type WebhookContext,
} from '@millrace/node-kit';
import { isbot } from 'isbot';
import { type Login, schemes } from './authentication.ts';
import { type Payload, readBody } from './body.ts';
import { corsHeaders, preflightReply } from './cors.ts';
import type { RequestParameters } from './description.ts';
import { parseQuery } from './fields.ts';
import { methodsOf, type Plan, planOf } from './plan.ts';
import { Refusal } from './refusal.ts';

type Context = WebhookContext<RequestParameters>;

export const webhookBehaviour: WebhookBehaviour<RequestParameters> = {
  route: (parameters) => ({ methods: methodsOf(parameters), path: parameters.path.trim().replace(/^\/+|\/+$/g, '') }),
  answer: (parameters) => planOf(parameters).answer,
  preflight: (request, parameters, methods) => preflightReply(request, planOf(parameters).origins, methods),
  receive,
};

/** The credential that a node needs to take requests, and what is wrong with its parameters. */
export function requestTraits(parameters: RequestParameters): Pick<Traits, 'credentials' | 'problems'> {
  const { authentication } = parameters;
  const credentials = Object.entries(schemes).flatMap(([name, { credentialType }]) =>
    name === authentication ? [credentialType] : [],
  );
  try {
    return { credentials, problems: planOf(parameters).methods.length > 0 ? [] : ['Choose at least one method'] };
  } catch (error) {
    return { credentials, problems: [messageOf(error)] };
  }
}

async function receive(request: IncomingRequest, context: Context): Promise<Reception> {
  const { authentication } = context.parameters;
  const plan = planOf(context.parameters);
  const { origin } = request.headers;
  const cors = typeof origin === 'string' ? corsHeaders(origin, plan.origins, plan.methods) : undefined;
  try {
    checkCaller(request, context, plan);
    const scheme = authentication === 'none' ? undefined : schemes[authentication];
    const login = scheme && (await scheme.check(request, await context.credential(scheme.credentialType)));
    checkResponder(context);
    const item = itemOf(request, await readBody(request, context), login);
    const outputs = plan.methods.map((method) => (method === request.method ? [item] : []));
    return {
      outputs,
      answer: plan.answer,
      idempotency: plan.idempotency(item),
      headers: plan.headers ? { ...cors, ...plan.headers } : cors,
    };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.reply, headers: cors };
    throw error;
  }
}

function checkCaller(request: IncomingRequest, { parameters }: Context, { addresses }: Plan): void {
  if (addresses && !addresses.has(request.ip)) throw new Refusal(403, 'This address may not call the webhook');
  if (parameters.options.ignoreBots && isbot(headerOf(request.headers, 'user-agent'))) {
    throw new Refusal(403, 'This webhook does not take calls from bots');
  }
}

function checkResponder({ parameters, version, hasResponder }: Context): void {
  if (version < 2 || hasResponder === (parameters.responseMode === 'responseNode')) return;
  const message = hasResponder
    ? 'The workflow has a Respond to Webhook node that is never used: set the Webhook\'s responseMode to "responseNode", or remove it'
    : 'No Respond to Webhook node follows the Webhook: add one, or change its responseMode';
  throw new Refusal(500, message);
}

function itemOf(
  { headers, params, query, url, isTest }: IncomingRequest,
  { body, binary }: Payload,
  login?: Login,
): Item {
  const json = {
    headers: login ? { ...headers, [login.header]: '[redacted]' } : headers,
    params,
    query: parseQuery(query),
    body,
    webhookUrl: url,
    executionMode: isTest ? 'test' : 'production',
  } as JsonObject;
  if (body === undefined) delete json.body;
  if (login?.claims) json.jwtPayload = login.claims;
  return binary ? { json, binary } : { json };
}
