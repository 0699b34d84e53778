import {
  allPages,
  type ApiCall,
  choice,
  type Choice,
  type Files,
  flag,
  type Item,
  type JsonObject,
  NodeError,
  type Outside,
  pathSegment,
  type Property,
  text,
} from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { credentialTypeOf, Google } from '../google/api.ts';
import { GMAIL_SCOPE, gmailCredential } from '../google/credentials.ts';
import { parseMail, resolvedJson, withAttachments } from '../mail/reading.ts';

const PAGE_SIZE = 500;
const SIMPLE_HEADERS = ['From', 'To', 'Cc', 'Bcc', 'Subject'];

export interface Filters {
  q?: string;
  labelIds?: string[];
  readStatus?: 'both' | 'unread' | 'read';
  sender?: string;
  receivedAfter?: string;
  receivedBefore?: string;
  includeSpamTrash?: boolean;
}

export interface Reading {
  simple: boolean;
  options?: { downloadAttachments?: boolean; dataPropertyAttachmentsPrefixName?: string };
}

export type Label = { id: string; name: string };
export type Message = JsonObject & {
  labelIds?: string[];
  raw?: string;
  payload?: { headers?: { name: string; value: string }[] };
};

export const labelList = (displayName: string): Property => ({
  ...text('labelIds', displayName),
  pickList: 'labels',
  typeOptions: { multipleValues: true },
  default: [],
});

export const filterProperties: Property[] = [
  text('q', 'Search, as in Gmail'),
  labelList('With all these labels'),
  { ...choice('readStatus', 'Read or unread', { both: 'Both', unread: 'Unread', read: 'Read' }), default: 'unread' },
  text('sender', 'Sender'),
  flag('includeSpamTrash', 'Include spam and trash'),
];

export const readingOptions: Property[] = [
  flag('downloadAttachments', 'Download attachments'),
  text('dataPropertyAttachmentsPrefixName', 'Prefix of their keys', 'attachment_'),
];

/** Gmail reads a date as midnight in California, and seconds as they are. */
function secondsOf(time: string, zone: string): number {
  const ms = /^\d+$/.test(time)
    ? Number(time) * (time.length < 13 ? 1000 : 1)
    : DateTime.fromISO(time.replace(' ', 'T'), { zone }).toMillis();
  if (Number.isNaN(ms)) throw new NodeError(`"${time}" is not a date such as 2027-01-31T09:00`);
  return Math.floor(ms / 1000);
}

export function searchOf(
  { q, readStatus = 'both', sender, receivedAfter, receivedBefore }: Filters,
  zone: string,
): string[] {
  return [
    q && `(${q})`,
    readStatus !== 'both' && `is:${readStatus}`,
    sender && `from:(${sender.replace(/[()]/g, ' ')})`,
    receivedAfter && `after:${secondsOf(receivedAfter, zone)}`,
    receivedBefore && `before:${secondsOf(receivedBefore, zone)}`,
  ].filter((term) => Boolean(term)) as string[];
}

/** The mailbox of a credential's user. */
export class Mailbox {
  readonly #google: Google;
  #labels: Promise<Label[]> | undefined;

  constructor(outside: Outside, authentication: string) {
    this.#google = new Google(outside, credentialTypeOf(authentication, gmailCredential), GMAIL_SCOPE);
  }

  call<T = JsonObject>(method: string, path: string, more?: Partial<ApiCall>): Promise<T> {
    return this.#google.call<T>(method, 'gmail', `/gmail/v1/users/me/${path}`, more);
  }

  onMessage<T = Message>(method: string, id: string, action = '', more?: Partial<ApiCall>): Promise<T> {
    return this.call<T>(method, `messages/${pathSegment(id, 'messageId')}${action}`, more);
  }

  labels(): Promise<Label[]> {
    return (this.#labels ??= this.call<{ labels?: Label[] }>('GET', 'labels').then(({ labels = [] }) => labels));
  }

  async labelChoices(): Promise<Choice[]> {
    return (await this.labels()).map(({ id, name }) => ({ name, value: id }));
  }

  /** The newest first. */
  find(terms: string[], { labelIds, includeSpamTrash }: Filters, limit?: number): Promise<string[]> {
    return allPages(async (pageToken) => {
      const query = {
        q: terms.join(' '),
        labelIds: labelIds?.flat(),
        includeSpamTrash,
        pageToken,
        maxResults: Math.min(limit ?? PAGE_SIZE, PAGE_SIZE),
      };
      const page = await this.call<{ messages?: { id: string }[]; nextPageToken?: string }>('GET', 'messages', {
        query,
      });
      return { entries: page.messages?.map(({ id }) => id), next: page.nextPageToken };
    }, limit);
  }

  async itemOf(id: string, { simple, options = {} }: Reading, files: Files): Promise<Item> {
    const query = simple ? { format: 'metadata', metadataHeaders: SIMPLE_HEADERS } : { format: 'raw' };
    const { raw = '', labelIds = [], payload, ...message } = await this.onMessage('GET', id, '', { query });
    if (simple) {
      const { headers = [], ...part } = payload ?? {};
      const labels = (await this.labels())
        .filter((label) => labelIds.includes(label.id))
        .map(({ id, name }) => ({ id, name }));
      const named = headers.map(
        ({ name, value }) =>
          [SIMPLE_HEADERS.find((known) => known.toLowerCase() === name.toLowerCase()), value] as const,
      );
      return {
        json: {
          ...message,
          payload: part,
          labels,
          ...Object.fromEntries(named.filter(([name]) => name)),
        } as JsonObject,
      };
    }
    const mail = await parseMail(Buffer.from(raw, 'base64url'));
    const json = {
      id,
      threadId: message.threadId!,
      labelIds,
      sizeEstimate: message.sizeEstimate ?? 0,
      ...resolvedJson(mail),
    };
    const prefix = options.downloadAttachments
      ? (options.dataPropertyAttachmentsPrefixName ?? 'attachment_')
      : undefined;
    return withAttachments(json, mail, prefix, files);
  }
}
