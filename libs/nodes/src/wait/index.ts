import type { NodeContext, NodeType, Pause, WebhookBehaviour } from '@millrace/node-kit';
import { type Form, formOf, type FormParameters } from '../forms/form.ts';
import { credentialsFor } from '../forms/serve.ts';
import { storePage, waitingPage } from '../forms/waiting.ts';
import { type RequestParameters, requestTraits, webhookBehaviour } from '../webhook/index.ts';
import { description, type WaitParameters } from './description.ts';
import { limitOf } from './limit.ts';
import { timeAfter, timeAt } from './times.ts';

export const wait: NodeType<WaitParameters> = {
  description,
  traits(parameters) {
    if (parameters.resume === 'form') return { takesRequest: true, credentials: credentialsFor(loginOf(parameters)) };
    return parameters.resume === 'webhook' ? { takesRequest: true, ...requestTraits(requestOf(parameters)) } : {};
  },
  // The gateway calls it with the parameters that the pause carries, not with the node's own.
  webhook: {
    route: (carried, version) => behaviourFor(carried).route(carried, version),
    preflight: (request, carried, methods) => behaviourFor(carried).preflight(request, carried, methods),
    receive: (request, context) => behaviourFor(context.parameters).receive(request, context),
  },
  run: async (context) => ({ pause: await pauseOf(await context.parameters(), context) }),
};

function behaviourFor(carried: object): WebhookBehaviour<unknown> {
  return ('page' in carried ? waitingPage : webhookBehaviour) as WebhookBehaviour<unknown>;
}

function loginOf({ incomingAuthentication }: WaitParameters): Form['authentication'] {
  return incomingAuthentication as Form['authentication'];
}

async function pauseOf(
  parameters: WaitParameters,
  { timezone: zone, version, files }: NodeContext<WaitParameters>,
): Promise<Pause> {
  switch (parameters.resume) {
    case 'timeInterval':
      return { until: timeAfter(parameters.amount, parameters.unit, 'amount') };
    case 'specificTime':
      return { until: timeAt(parameters.dateTime, zone, 'dateTime') };
    case 'webhook':
      return { until: limitOf(parameters, zone), webhook: requestOf(parameters) };
    case 'form': {
      const shown = formOf(parameters as WaitParameters & FormParameters, version);
      const form: Form = { ...shown, timezone: 'utc', authentication: loginOf(parameters) };
      return {
        until: limitOf(parameters, zone),
        webhook: await storePage(form, files, parameters.options.webhookSuffix),
      };
    }
  }
}

function requestOf(parameters: WaitParameters): RequestParameters {
  const { httpMethod, responseMode, responseCode, responseData, responseBinaryPropertyName } = parameters;
  const { webhookSuffix: path = '', ...options } = parameters.options;
  const authentication = parameters.incomingAuthentication;
  return {
    httpMethod,
    path,
    authentication,
    responseMode,
    responseCode,
    responseData,
    responseBinaryPropertyName,
    options,
  };
}
