import { hash } from 'node:crypto';
import {
  actOnItems,
  collection,
  flag,
  type NodeType,
  type Outside,
  requiredText,
  text,
  type TriggerEvent,
  withoutExpressions,
} from '@millrace/node-kit';
import { nextPoll, type PollParameters, pollProblems, pollTimes } from '../schedules/polling.ts';
import { type FeedOptions, readFeed } from './feed.ts';

/** Beyond those that the feed has now. */
const REMEMBERED_ENTRIES = 1000;

export const rssRead: NodeType<{ url: string; options: FeedOptions }> = {
  description: {
    name: 'n8n-nodes-base.rssFeedRead',
    displayName: 'RSS Read',
    description: 'Gives the entries of an RSS or Atom feed.',
    version: [1, 1.1, 1.2],
    properties: [
      requiredText('url', 'URL'),
      collection('options', 'Options', [
        { ...text('customFields', 'More elements'), description: 'Of each entry, with commas between.' },
        flag('ignoreSSL', 'Accept a certificate that does not verify'),
      ]),
    ],
  },
  traits: () => ({ effect: true }),
  run: (context) =>
    actOnItems(context, async ({ index, parameters: { url, options } }) =>
      context.version === 1 && index > 0 ? [] : (await readFeed(context, url, options)).map((json) => ({ json })),
    ),
};

/** An entry is known by its id, not by its date, which feeds leave out, backdate and change. */
async function eventsIn(outside: Outside, url: string): Promise<TriggerEvent[]> {
  return (await readFeed(outside, url)).map((json) => {
    const id = json.guid ?? json.id ?? json.link ?? [json.title, json.pubDate];
    return { key: hash('sha256', JSON.stringify([url, id]), 'base64url').slice(0, 16), item: { json } };
  });
}

export const rssTrigger: NodeType<PollParameters & { feedUrl: string }> = {
  description: {
    name: 'n8n-nodes-base.rssFeedReadTrigger',
    displayName: 'RSS Feed Trigger',
    description: 'Starts an execution with the entries that a feed has gained.',
    version: [1],
    properties: withoutExpressions([pollTimes, requiredText('feedUrl', 'URL')]),
  },
  traits: (parameters) => ({ problems: pollProblems(parameters) }),
  trigger: {
    on: 'poll',
    next: nextPoll,
    async poll(context) {
      const events = await eventsIn(context, context.parameters.feedUrl);
      const before = context.position as string[] | undefined;
      const known = new Set(before);
      const keys = [...new Set([...events.map(({ key }) => key), ...known])].slice(
        0,
        events.length + REMEMBERED_ENTRIES,
      );
      await context.emit(before ? [events.filter(({ key }) => !known.has(key))] : [], keys);
    },
    sample: async (context) => (await eventsIn(context, context.parameters.feedUrl)).slice(0, 1),
  },
};
