import { randomUUID } from 'node:crypto';
import { DateTime } from 'luxon';
import { readDate } from '../date-time/reading.ts';
import type { EventParameters, Person } from './calendar-description.ts';

const LINE_BYTES = 75;

/** One event, in the form of RFC 5545. */
export function calendarOf(
  { title, start, end, allDay, additionalFields: more }: EventParameters,
  workflowZone: string,
): string {
  const zone = more.useWorkflowTimezone ? workflowZone : 'UTC';
  const [from, to] = [readDate(start, zone, 'start'), readDate(end || start, zone, 'end')];
  const organizer = more.organizerUi?.organizerValues;
  const place = more.geolocationUi?.geolocationValues;
  const lines = [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'CALSCALE:GREGORIAN',
    'PRODID:-//Millrace//EN',
    'METHOD:PUBLISH',
    textLine('X-WR-CALNAME', more.calName),
    'BEGIN:VEVENT',
    textLine('UID', more.uid || randomUUID()),
    textLine('SUMMARY', title),
    `DTSTAMP:${moment(DateTime.now())}`,
    allDay ? `DTSTART;VALUE=DATE:${from.toFormat('yyyyMMdd')}` : `DTSTART:${moment(from)}`,
    allDay ? `DTEND;VALUE=DATE:${to.plus({ days: 1 }).toFormat('yyyyMMdd')}` : `DTEND:${moment(to)}`,
    textLine('SEQUENCE', more.sequence?.toString()),
    textLine('DESCRIPTION', more.description),
    textLine('LOCATION', more.location),
    textLine('STATUS', more.status),
    textLine('X-MICROSOFT-CDO-BUSYSTATUS', more.busyStatus),
    more.url && `URL:${more.url}`,
    more.recurrenceRule && `RRULE:${more.recurrenceRule.replace(/^RRULE:/, '')}`,
    place && `GEO:${place.lat};${place.lon}`,
    organizer && personLine('ORGANIZER', organizer),
    ...(more.attendeesUi?.attendeeValues ?? []).map((each) =>
      personLine(`ATTENDEE;RSVP=${each.rsvp ? 'TRUE' : 'FALSE'}`, each),
    ),
    'END:VEVENT',
    'END:VCALENDAR',
  ];
  return lines.map((line) => (line ? `${folded(line.replace(/[\r\n]/g, ''))}\r\n` : '')).join('');
}

function moment(date: DateTime): string {
  return date.toUTC().toFormat("yyyyMMdd'T'HHmmss'Z'");
}

function textLine(name: string, value?: string): string | undefined {
  return value && `${name}:${value.replace(/[\\;,]/g, '\\$&').replace(/\r\n?|\n/g, '\\n')}`;
}

function personLine(start: string, { name, email }: Person): string {
  return `${start};CN="${name.replaceAll('"', "'")}":mailto:${email}`;
}

function folded(line: string): string {
  let text = '';
  let bytes = 0;
  for (const character of line) {
    const size = Buffer.byteLength(character);
    if (bytes + size > LINE_BYTES) [text, bytes] = [`${text}\r\n `, 1];
    text += character;
    bytes += size;
  }
  return text;
}
