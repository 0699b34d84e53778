import type { DisplayOptions, NodeDescription, Property } from '@millrace/node-kit';
import {
  authenticationProperty,
  methodProperty,
  requestOptions,
  type RequestParameters,
  responseHeadersProperty,
  responseProperties,
} from '../webhook/index.ts';

export type Unit = 'seconds' | 'minutes' | 'hours' | 'days';

export interface WaitParameters extends Omit<RequestParameters, 'path' | 'authentication'> {
  resume: 'timeInterval' | 'specificTime' | 'webhook';
  amount: number;
  unit: Unit;
  dateTime: string;
  incomingAuthentication: RequestParameters['authentication'];
  limitWaitTime?: boolean;
  limitType?: 'afterTimeInterval' | 'atSpecifiedTime';
  resumeAmount: number;
  resumeUnit: Unit;
  maxDateAndTime: string;
  options: RequestParameters['options'] & { webhookSuffix?: string };
}

const units = ['seconds', 'minutes', 'hours', 'days'].map((value) => ({ name: value, value }));

function shownWhen(show: DisplayOptions['show'], properties: Property[]): Property[] {
  return properties.map((property) => ({
    ...property,
    displayOptions: { ...property.displayOptions, show: { ...show, ...property.displayOptions?.show } },
  }));
}

function interval(amount: string, unit: string, defaultAmount: number, defaultUnit: Unit): Property[] {
  return [
    { name: amount, displayName: 'Amount', type: 'number', default: defaultAmount },
    { name: unit, displayName: 'Unit', type: 'options', default: defaultUnit, options: units },
  ];
}

function time(name: string): Property[] {
  const description = "Without an offset it is in the workflow's time zone.";
  return [{ name, displayName: 'Date and time', description, type: 'dateTime', default: '', required: true }];
}

/** A worker evaluates these before the wait, so unlike a Webhook's they may be expressions. */
const answerOptions = requestOptions.map((option) => {
  if (option.name === responseHeadersProperty.name) return responseHeadersProperty;
  return option.name === 'responseData' ? { ...option, noDataExpression: false } : option;
});

const webhookProperties: Property[] = [
  { ...authenticationProperty, name: 'incomingAuthentication' },
  methodProperty,
  ...responseProperties,
  { name: 'limitWaitTime', displayName: 'Limit the wait', type: 'boolean', default: false },
  {
    name: 'limitType',
    displayName: 'Give up',
    type: 'options',
    default: 'afterTimeInterval',
    options: [
      { name: 'After a while', value: 'afterTimeInterval' },
      { name: 'At a time', value: 'atSpecifiedTime' },
    ],
    displayOptions: { show: { limitWaitTime: [true] } },
  },
  ...shownWhen({ limitType: ['afterTimeInterval'] }, interval('resumeAmount', 'resumeUnit', 1, 'hours')),
  ...shownWhen({ limitType: ['atSpecifiedTime'] }, time('maxDateAndTime')),
  {
    name: 'options',
    displayName: 'Options',
    type: 'collection',
    default: {},
    options: [
      ...answerOptions,
      {
        name: 'webhookSuffix',
        displayName: 'Path suffix',
        description: 'The caller adds it to the path of `$execution.resumeUrl`.',
        type: 'string',
        default: '',
      },
    ],
  },
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.wait',
  displayName: 'Wait',
  description: 'Pauses the execution for a while, until a time, or until its resume URL is called.',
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
      ],
    },
    ...shownWhen({ resume: ['timeInterval'], '@version': [1] }, interval('amount', 'unit', 1, 'hours')),
    ...shownWhen({ resume: ['timeInterval'], '@version': [1.1] }, interval('amount', 'unit', 5, 'seconds')),
    ...shownWhen({ resume: ['specificTime'] }, time('dateTime')),
    ...shownWhen({ resume: ['webhook'] }, webhookProperties),
  ],
};
