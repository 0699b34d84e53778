import {
  anyValue,
  choice,
  choices,
  collection,
  flag,
  type NodeDescription,
  number,
  type Property,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import type { DateTimeUnit, DurationUnit } from 'luxon';

export type Operation = keyof typeof OUTPUT_NAMES;

export interface CurrentParameters {
  operation: Operation;
  outputFieldName: string;
  includeTime: boolean;
  date: unknown;
  magnitude: unknown;
  startDate: unknown;
  endDate: unknown;
  timeUnit: DurationUnit;
  duration: number;
  format: string;
  customFormat: string;
  mode: 'roundDown' | 'roundUp';
  toNearest: DateTimeUnit;
  to: DateTimeUnit;
  part: (typeof PARTS)[number];
  units: DurationUnit[];
  options: { includeInputFields?: boolean; timezone?: string | boolean; fromFormat?: string; isoString?: boolean };
}

export interface LegacyParameters {
  action: 'format' | 'calculate';
  value: unknown;
  dataPropertyName: string;
  toFormat: string;
  operation: 'add' | 'subtract';
  duration: number;
  timeUnit: (typeof SPANS)[number];
  options: { fromFormat?: string; fromTimezone?: string; toTimezone?: string };
}

const OUTPUT_NAMES = {
  getCurrentDate: 'currentDate',
  formatDate: 'formattedDate',
  addToDate: 'newDate',
  subtractFromDate: 'newDate',
  roundDate: 'roundedDate',
  extractDate: 'datePart',
  getTimeBetweenDates: 'timeDifference',
};
const PARTS = ['month', 'year', 'week', 'day', 'hour', 'minute', 'second'] as const;
const SPANS = ['days', 'years', 'quarters', 'months', 'weeks', 'hours', 'minutes', 'seconds', 'milliseconds'] as const;

const amount = [choice('timeUnit', 'Unit', SPANS), number('duration', 'Amount')];
const fromFormat = text('fromFormat', 'Format of the Input');

function of(operation: Operation, properties: Property[], options: Property[] = []): Property[] {
  return shownWhen({ '@version': [2], operation: [operation] }, [
    ...properties,
    text('outputFieldName', 'Output Field', OUTPUT_NAMES[operation]),
    collection('options', 'Options', [flag('includeInputFields', 'Include Input Fields'), ...options]),
  ]);
}

const current: Property[] = [
  selector('operation', 'Operation', Object.keys(OUTPUT_NAMES), { '@version': [2] }),
  ...of('getCurrentDate', [flag('includeTime', 'Include the Time', true)], [text('timezone', 'Time Zone')]),
  ...of(
    'formatDate',
    [
      anyValue('date', 'Date'),
      text('format', 'Format (Luxon tokens, or "custom")', 'MM/dd/yyyy'),
      ...shownWhen({ format: ['custom'] }, [text('customFormat', 'Custom Format')]),
    ],
    [fromFormat, flag('timezone', 'Use the Time Zone of the Workflow')],
  ),
  ...of('addToDate', [anyValue('magnitude', 'Date'), ...amount]),
  ...of('subtractFromDate', [anyValue('magnitude', 'Date'), ...amount]),
  ...of('roundDate', [
    anyValue('date', 'Date'),
    choice('mode', 'Mode', { roundDown: 'Round Down', roundUp: 'Round Up' }),
    choice('toNearest', 'To the Start of Its', PARTS, { mode: ['roundDown'] }),
    choice('to', 'To the Start of the Next', PARTS, { mode: ['roundUp'] }),
  ]),
  ...of('extractDate', [anyValue('date', 'Date'), choice('part', 'Part', PARTS)]),
  ...of(
    'getTimeBetweenDates',
    [
      anyValue('startDate', 'Start Date'),
      anyValue('endDate', 'End Date'),
      {
        name: 'units',
        displayName: 'Units',
        type: 'multiOptions',
        default: ['day'],
        options: choices([...PARTS, 'millisecond']),
      },
    ],
    [flag('isoString', 'Give ISO Text')],
  ),
];

const legacy: Property[] = shownWhen({ '@version': [1] }, [
  selector('action', 'Action', { format: 'Format a Date', calculate: 'Calculate a Date' }),
  anyValue('value', 'Date'),
  requiredText('dataPropertyName', 'Output Field', 'data'),
  ...shownWhen({ action: ['format'] }, [
    flag('custom', 'Custom Format'),
    text('toFormat', 'Format (Moment tokens)', 'MM/DD/YYYY'),
    collection('options', 'Options', [
      fromFormat,
      text('fromTimezone', 'From Time Zone'),
      text('toTimezone', 'To Time Zone'),
    ]),
  ]),
  ...shownWhen({ action: ['calculate'] }, [
    choice('operation', 'Operation', { add: 'Add', subtract: 'Subtract' }),
    ...amount,
    collection('options', 'Options', [fromFormat]),
  ]),
]);

export const description: NodeDescription = {
  name: 'n8n-nodes-base.dateTime',
  displayName: 'Date & Time',
  description: 'Formats, moves, rounds and compares dates.',
  version: [1, 2],
  properties: [...current, ...legacy],
};
