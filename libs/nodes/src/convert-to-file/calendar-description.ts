import { anyValue, choice, collection, flag, number, type Property, rows, section, text } from '@millrace/node-kit';

export interface Person {
  name: string;
  email: string;
  rsvp?: boolean;
}

export interface EventParameters {
  title: string;
  start: unknown;
  end: unknown;
  allDay: boolean;
  additionalFields: Partial<
    Record<
      'uid' | 'fileName' | 'description' | 'location' | 'url' | 'status' | 'busyStatus' | 'calName' | 'recurrenceRule',
      string
    >
  > & {
    sequence?: number;
    useWorkflowTimezone?: boolean;
    attendeesUi?: { attendeeValues?: Person[] };
    organizerUi?: { organizerValues?: Person };
    geolocationUi?: { geolocationValues?: { lat: number; lon: number } };
  };
}

const person = [text('name', 'Name'), text('email', 'Email')];

export const eventProperties: Property[] = [
  text('title', 'Title'),
  { ...anyValue('start', 'Start'), required: true },
  anyValue('end', 'End'),
  flag('allDay', 'All Day'),
  collection('additionalFields', 'Options', [
    text('fileName', 'File Name', 'event.ics'),
    text('uid', 'Unique Id'),
    text('description', 'Description'),
    text('location', 'Location'),
    text('url', 'URL'),
    text('calName', 'Calendar Name'),
    text('recurrenceRule', 'Recurrence Rule'),
    number('sequence', 'Revision'),
    choice('status', 'Status', ['CONFIRMED', 'CANCELLED', 'TENTATIVE']),
    choice('busyStatus', 'Busy Status', ['BUSY', 'TENTATIVE']),
    flag('useWorkflowTimezone', 'Read Times Without an Offset in the Zone of the Workflow'),
    rows('attendeesUi', 'Attendees', 'attendeeValues', [...person, flag('rsvp', 'Ask for an Answer')]),
    section('organizerUi', 'Organizer', 'organizerValues', person),
    section('geolocationUi', 'Place', 'geolocationValues', [number('lat', 'Latitude'), number('lon', 'Longitude')]),
  ]),
];
