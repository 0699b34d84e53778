import { type Json, mapItems, NodeError, type NodeType } from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { type CurrentParameters, description, type LegacyParameters } from './description.ts';
import { legacyResult } from './legacy.ts';
import { readDate } from './reading.ts';

export const dateTime: NodeType<CurrentParameters | LegacyParameters> = {
  description,
  run: (context) =>
    mapItems(context, async ({ json, binary }, parameters) => {
      if ('action' in parameters) {
        const result = await legacyResult(parameters, context.timezone);
        return { json: { ...json, [parameters.dataPropertyName]: result }, binary };
      }
      const result = resultOf(parameters, context.timezone);
      const field = result === undefined ? {} : { [parameters.outputFieldName]: result };
      return parameters.options.includeInputFields ? { json: { ...json, ...field }, binary } : { json: field };
    }),
};

function resultOf(parameters: CurrentParameters, zone: string): Json | undefined {
  const read = (name: 'date' | 'magnitude' | 'startDate' | 'endDate'): DateTime =>
    readDate(parameters[name], zone, name).setZone(zone);
  switch (parameters.operation) {
    case 'getCurrentDate': {
      const now = DateTime.now().setZone(String(parameters.options.timezone || zone));
      return isoText(parameters.includeTime ? now : now.startOf('day'));
    }
    case 'formatDate':
      return formatted(parameters, zone);
    case 'addToDate':
      return isoText(read('magnitude').plus({ [parameters.timeUnit]: parameters.duration }));
    case 'subtractFromDate':
      return isoText(read('magnitude').minus({ [parameters.timeUnit]: parameters.duration }));
    case 'roundDate':
      if (parameters.mode === 'roundDown') return isoText(read('date').startOf(parameters.toNearest));
      return isoText(
        read('date')
          .plus({ [parameters.to]: 1 })
          .startOf(parameters.to),
      );
    case 'extractDate':
      return read('date').get(parameters.part === 'week' ? 'weekNumber' : parameters.part);
    case 'getTimeBetweenDates': {
      const between = read('endDate').diff(read('startDate'), parameters.units);
      return parameters.options.isoString ? between.toISO() : { ...between.toObject() };
    }
  }
}

function formatted({ date, format, customFormat, options }: CurrentParameters, zone: string): Json | undefined {
  if (date === undefined || date === null) return date;
  const read = readDate(date, options.timezone ? zone : 'UTC', 'date', options.fromFormat);
  // Workflows count on this: without the option, only an offset east of Greenwich is kept.
  const shownIn = options.timezone ? zone : read.offset > 0 || options.fromFormat ? read.zone : 'UTC';
  return read.setZone(shownIn).toFormat(format === 'custom' ? customFormat : format);
}

function isoText(date: DateTime): string {
  const text = date.toISO();
  if (text === null) throw new NodeError(`The result is no date: ${date.invalidExplanation ?? date.invalidReason}`);
  return text;
}
