import { describeValue, NodeError, onFirstUse, toText } from '@millrace/node-kit';
import type { LegacyParameters } from './description.ts';
import { readDate } from './reading.ts';

const momentTimezone = onFirstUse(() => import('moment-timezone'));

/** Version 1 speaks Moment's tokens. It works in UTC unless one of its options names a zone. */
export async function legacyResult(parameters: LegacyParameters, workflowZone: string): Promise<string> {
  const { default: moment } = await momentTimezone();
  const { value, options } = parameters;
  const { fromFormat, fromTimezone, toTimezone } = options;
  for (const zone of [fromTimezone, toTimezone]) {
    if (zone && !moment.tz.zone(zone)) throw new NodeError(`There is no time zone "${zone}"`, { parameter: 'options' });
  }
  const from = fromTimezone || (toTimezone ? workflowZone : 'UTC');
  const date = fromFormat
    ? moment.tz(toText(value), fromFormat, from)
    : moment(readDate(value, from, 'value').toMillis());
  if (!date.isValid()) {
    throw new NodeError(`The date is ${describeValue(value)}, which does not have the format "${fromFormat}"`, {
      parameter: 'value',
    });
  }
  if (parameters.action === 'format')
    return date.tz(toTimezone || (fromTimezone ? workflowZone : 'UTC')).format(parameters.toFormat);
  return date.utc()[parameters.operation](parameters.duration, parameters.timeUnit).toISOString();
}
