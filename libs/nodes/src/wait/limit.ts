import { type Property, shownWhen } from '@millrace/node-kit';
import type { Unit } from './description.ts';
import { timeAfter, timeAt } from './times.ts';

export interface LimitParameters {
  limitWaitTime?: boolean;
  limitType?: 'afterTimeInterval' | 'atSpecifiedTime';
  resumeAmount: number;
  resumeUnit: Unit;
  maxDateAndTime: string;
}

const units = ['seconds', 'minutes', 'hours', 'days'].map((value) => ({ name: value, value }));

export function interval(amount: string, unit: string, defaultAmount: number, defaultUnit: Unit): Property[] {
  return [
    { name: amount, displayName: 'Amount', type: 'number', default: defaultAmount },
    { name: unit, displayName: 'Unit', type: 'options', default: defaultUnit, options: units },
  ];
}

export function time(name: string): Property[] {
  const description = "Without an offset it is in the workflow's time zone.";
  return [{ name, displayName: 'Date and time', description, type: 'dateTime', default: '', required: true }];
}

export const limitProperties: Property[] = [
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
];

export function limitOf(parameters: LimitParameters, zone: string): number | undefined {
  if (!parameters.limitWaitTime) return undefined;
  return parameters.limitType === 'atSpecifiedTime'
    ? timeAt(parameters.maxDateAndTime, zone, 'maxDateAndTime')
    : timeAfter(parameters.resumeAmount, parameters.resumeUnit, 'resumeAmount');
}
