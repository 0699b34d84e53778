import { collection, type NodeDescription, type Property, shownWhen } from '@millrace/node-kit';
import { formOptions, formProperties, loginProperty } from '../forms/form.ts';
import {
  authenticationProperty,
  methodProperty,
  requestOptions,
  type RequestParameters,
  responseHeadersProperty,
  responseProperties,
} from '../webhook/index.ts';
import { interval, type LimitParameters, limitProperties, time } from './limit.ts';

export type Unit = 'seconds' | 'minutes' | 'hours' | 'days';

export interface WaitParameters extends Omit<RequestParameters, 'path' | 'authentication'>, LimitParameters {
  resume: 'timeInterval' | 'specificTime' | 'webhook' | 'form';
  amount: number;
  unit: Unit;
  dateTime: string;
  incomingAuthentication: RequestParameters['authentication'];
  options: RequestParameters['options'] & { webhookSuffix?: string };
}

/** A worker evaluates these before the wait, so unlike a Webhook's they may be expressions. */
const answerOptions = requestOptions.map((option) => {
  if (option.name === responseHeadersProperty.name) return responseHeadersProperty;
  return option.name === 'responseData' ? { ...option, noDataExpression: false } : option;
});

const suffixOption: Property = {
  name: 'webhookSuffix',
  displayName: 'Path suffix',
  description: 'The caller adds it to the path of `$execution.resumeUrl`.',
  type: 'string',
  default: '',
};

const formWaitProperties = [
  loginProperty('incomingAuthentication'),
  ...formProperties,
  ...limitProperties,
  collection('options', 'Options', [...formOptions, suffixOption]),
];

const webhookProperties: Property[] = [
  { ...authenticationProperty, name: 'incomingAuthentication' },
  methodProperty,
  ...responseProperties,
  ...limitProperties,
  {
    name: 'options',
    displayName: 'Options',
    type: 'collection',
    default: {},
    options: [...answerOptions, suffixOption],
  },
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.wait',
  displayName: 'Wait',
  description:
    'Pauses the execution for a while, until a time, or until its resume URL is called or its form is submitted.',
  version: [1, 1.1],
  properties: [
    {
      name: 'resume',
      displayName: 'Go on',
      type: 'options',
      default: 'timeInterval',
      noDataExpression: true,
      options: [
        { name: 'After a while', value: 'timeInterval' },
        { name: 'At a time', value: 'specificTime' },
        { name: 'On a request', value: 'webhook' },
        { name: 'On a submitted form', value: 'form' },
      ],
    },
    ...shownWhen({ resume: ['timeInterval'], '@version': [1] }, interval('amount', 'unit', 1, 'hours')),
    ...shownWhen({ resume: ['timeInterval'], '@version': [1.1] }, interval('amount', 'unit', 5, 'seconds')),
    ...shownWhen({ resume: ['specificTime'] }, time('dateTime')),
    ...shownWhen({ resume: ['webhook'] }, webhookProperties),
    ...shownWhen({ resume: ['form'] }, formWaitProperties),
  ],
};
