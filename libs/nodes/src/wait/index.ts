import type { NodeType, Pause, WebhookBehaviour } from '@millrace/node-kit';
import { type RequestParameters, requestTraits, webhookBehaviour } from '../webhook/index.ts';
import { description, type WaitParameters } from './description.ts';
import { timeAfter, timeAt } from './times.ts';

export const wait: NodeType<WaitParameters> = {
  description,
  traits: (parameters) =>
    parameters.resume === 'webhook' ? { takesRequest: true, ...requestTraits(requestOf(parameters)) } : {},
  // The gateway calls it with the parameters that the pause carries, not with the node's own.
  webhook: webhookBehaviour as WebhookBehaviour<unknown>,
  run: async (context) => ({ pause: pauseOf(await context.parameters(), context.timezone) }),
};

function pauseOf(parameters: WaitParameters, zone: string): Pause {
  switch (parameters.resume) {
    case 'timeInterval':
      return { until: timeAfter(parameters.amount, parameters.unit, 'amount') };
    case 'specificTime':
      return { until: timeAt(parameters.dateTime, zone, 'dateTime') };
    case 'webhook':
      return { until: limitOf(parameters, zone), webhook: requestOf(parameters) };
  }
}

function limitOf(parameters: WaitParameters, zone: string): number | undefined {
  if (!parameters.limitWaitTime) return undefined;
  return parameters.limitType === 'atSpecifiedTime'
    ? timeAt(parameters.maxDateAndTime, zone, 'maxDateAndTime')
    : timeAfter(parameters.resumeAmount, parameters.resumeUnit, 'resumeAmount');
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
