import {
  collection,
  flag,
  type NodeType,
  type SampleContext,
  selector,
  shownWhen,
  type TriggerEvent,
  withoutExpressions,
} from '@millrace/node-kit';
import { authentication, credentialTypeOf } from '../google/api.ts';
import { gmailCredential, serviceAccountCredential } from '../google/credentials.ts';
import { nextPoll, type PollParameters, pollProblems, pollTimes } from '../schedules/polling.ts';
import { filterProperties, type Filters, Mailbox, type Reading, readingOptions, searchOf } from './mailbox.ts';

/** A search may find a message only a while after its time, so polls overlap. A known id starts nothing. */
const OVERLAP_MS = 10 * 60_000;
const MESSAGES_PER_EXECUTION = 100;

interface Parameters extends PollParameters, Reading {
  authentication: string;
  filters: Filters & { includeDrafts?: boolean };
}

/** The oldest first. */
async function eventsIn(context: SampleContext<Parameters>, after?: number, limit?: number): Promise<TriggerEvent[]> {
  const { parameters } = context;
  const { filters } = parameters;
  const mailbox = new Mailbox(context, parameters.authentication);
  const terms = [
    ...searchOf(filters, 'UTC'),
    ...(after ? [`after:${Math.floor(after / 1000)}`] : []),
    ...(filters.includeDrafts ? [] : ['-in:drafts']),
    // A workflow that answers mail must not be started by its own answers.
    ...(/\bsent\b/i.test([filters.q, filters.labelIds].join()) ? [] : ['(in:inbox OR -in:sent)']),
  ];
  const ids = await mailbox.find(terms, filters, limit);
  return ids.reverse().map((id) => ({ key: id, item: (files) => mailbox.itemOf(id, parameters, files) }));
}

export const gmailTrigger: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.gmailTrigger',
    displayName: 'Gmail Trigger',
    description: 'Starts an execution with the messages that have arrived since the last poll.',
    version: [1, 1.1, 1.2, 1.3],
    properties: withoutExpressions([
      authentication,
      pollTimes,
      selector('event', 'Event', { messageReceived: 'A message arrives' }),
      flag('simple', 'Only the main headers', true),
      collection('filters', 'Filters', [...filterProperties, flag('includeDrafts', 'Include drafts')]),
      ...shownWhen({ simple: [false] }, [collection('options', 'Options', readingOptions)]),
    ]),
  },
  credentials: [gmailCredential, serviceAccountCredential],
  traits: (parameters) => ({
    credentials: [credentialTypeOf(parameters.authentication, gmailCredential)],
    problems: pollProblems(parameters),
  }),
  pickLists: { labels: (outside, { authentication }) => new Mailbox(outside, authentication).labelChoices() },
  trigger: {
    on: 'poll',
    next: nextPoll,
    async poll(context) {
      const [startedAt, last] = [Date.now(), (context.position as number | undefined) ?? 0];
      const events = await eventsIn(context, Math.max(context.since, last - OVERLAP_MS));
      for (let at = 0; at < events.length; at += MESSAGES_PER_EXECUTION)
        await context.emit([events.slice(at, at + MESSAGES_PER_EXECUTION)]);
      await context.emit([], startedAt);
    },
    sample: (context) => eventsIn(context, undefined, 1),
  },
};
