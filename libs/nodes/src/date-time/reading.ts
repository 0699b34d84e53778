import { describeValue, NodeError } from '@millrace/node-kit';
import { DateTime } from 'luxon';

const NUMERIC = /^-?\d+(?:\.\d+)?$/;
const NAMES_ITS_ZONE = /\b(?:GMT|UTC?|[ECMP][SD]T)\b|\dZ$|:\d\d\s*[+-]\d\d:?\d\d/i;
/** A whole number with fewer digits than this one counts seconds. */
const LEAST_MILLISECONDS = 1e11;

/** Text that names no offset is read in `zone`; other text keeps its offset. `format` is in Luxon's tokens. */
export function readDate(value: unknown, zone: string, parameter: string, format?: string): DateTime<true> {
  const date =
    typeof value === 'string' || typeof value === 'number' ? parse(String(value).trim(), zone, format) : undefined;
  if (date?.isValid) return date;
  throw new NodeError(`The parameter "${parameter}" must be a date, but is ${describeValue(value)}`, {
    parameter,
    description: date?.invalidExplanation ?? 'Give ISO text, such as 2024-01-31T23:30:00Z, or a Unix time.',
  });
}

function parse(text: string, zone: string, format?: string): DateTime<true> | DateTime<false> | undefined {
  const options = { zone, setZone: true, locale: 'en-US' };
  if (format) return DateTime.fromFormat(text, format, options);
  if (NUMERIC.test(text)) {
    const time = Number(text);
    return DateTime.fromMillis(Math.round(Math.abs(time) < LEAST_MILLISECONDS ? time * 1000 : time), options);
  }
  for (const form of ['fromISO', 'fromSQL', 'fromRFC2822'] as const) {
    const date = DateTime[form](text, options);
    if (date.isValid) return date;
  }
  // `Date.parse` finds a date in almost any text with a digit, and moves an impossible ISO day into the next month.
  if (!/\d{4}/.test(text) || /^\d{4}-/.test(text)) return undefined;
  if (NAMES_ITS_ZONE.test(text)) return DateTime.fromMillis(Date.parse(text), options);
  return DateTime.fromMillis(Date.parse(`${text} UTC`), { ...options, zone: 'UTC' }).setZone(zone, {
    keepLocalTime: true,
  });
}
