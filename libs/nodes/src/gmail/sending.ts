import {
  choice,
  type Files,
  type Item,
  type JsonObject,
  NodeError,
  pathSegment,
  type Property,
  requiredText,
  rows,
  text,
} from '@millrace/node-kit';
import { attachmentsOf, type Draft, messageOf } from '../mail/composing.ts';
import type { Mailbox, Message } from './mailbox.ts';

export interface Sending {
  sendTo?: string;
  subject?: string;
  message: string;
  emailType?: 'html' | 'text';
  messageId: string;
  options: Partial<
    Record<'ccList' | 'bccList' | 'replyTo' | 'senderName' | 'sendTo' | 'threadId' | 'fromAlias', string>
  > & {
    replyToSenderOnly?: boolean;
    attachmentsUi?: { attachmentsBinary?: { property: string }[] };
  };
}

export const body = (formats: string[]): Property[] => [
  choice('emailType', 'Format', formats),
  requiredText('message', 'Message'),
];

export const sendingOptions: Property[] = [
  text('ccList', 'Cc'),
  text('bccList', 'Bcc'),
  text('replyTo', 'Reply to'),
  text('senderName', "The sender's name"),
  rows('attachmentsUi', 'Attachments', 'attachmentsBinary', [text('property', "The item's file", 'data')]),
];

export function draftOf(
  { sendTo, subject = '', message, emailType, options }: Sending,
  item: Item,
  files: Files,
): Draft {
  const keys = options.attachmentsUi?.attachmentsBinary?.map(({ property }) => property).join();
  return {
    from: options.fromAlias,
    to: sendTo ?? options.sendTo,
    cc: options.ccList,
    bcc: options.bccList,
    replyTo: options.replyTo,
    subject,
    [emailType === 'text' ? 'text' : 'html']: message,
    attachments: attachmentsOf(item, keys, files),
  };
}

async function ownAddress(mailbox: Mailbox): Promise<string> {
  return (await mailbox.call('GET', 'profile')).emailAddress as string;
}

/** The mail as Gmail takes it. Without a sender, Gmail fills one in. */
export async function rawOf(mailbox: Mailbox, draft: Draft, senderName?: string): Promise<string> {
  const message = messageOf(draft);
  const from = senderName
    ? { name: senderName.replace(/\s+/g, ' '), address: message.from ?? (await ownAddress(mailbox)) }
    : message.from;
  const { default: MailComposer } = await import('nodemailer/lib/mail-composer');
  const mail = new MailComposer({ ...message, from }).compile();
  // There is no envelope, so Gmail reads the recipients from the headers.
  mail.keepBcc = true;
  return (await mail.build()).toString('base64url');
}

export async function send(
  mailbox: Mailbox,
  draft: Draft,
  senderName?: string,
  threadId?: unknown,
): Promise<JsonObject> {
  if (!draft.to?.includes('@')) throw new NodeError(`"${draft.to}" is not a mail address`, { parameter: 'sendTo' });
  return mailbox.call('POST', 'messages/send', { json: { raw: await rawOf(mailbox, draft, senderName), threadId } });
}

/** Gmail keeps a reply in the thread only if it has the subject and names the message. */
export async function reply(mailbox: Mailbox, { messageId, options }: Sending, draft: Draft): Promise<JsonObject> {
  const { threadId, payload } = await mailbox.onMessage('GET', messageId, '', { query: { format: 'metadata' } });
  const header = (name: string): string =>
    payload?.headers?.find((each) => each.name.toLowerCase() === name)?.value ?? '';
  const { default: parseAddresses } = await import('nodemailer/lib/addressparser');
  const addressesIn = (list: string): string[] =>
    parseAddresses(list, { flatten: true })
      .map(({ address }) => address!)
      .filter(Boolean);
  const own = options.replyToSenderOnly ? '' : (await ownAddress(mailbox)).toLowerCase();
  const others = options.replyToSenderOnly
    ? []
    : addressesIn(header('to')).filter((address) => address.toLowerCase() !== own);
  const to = [...new Set([...addressesIn(header('reply-to') || header('from')), ...others])].join(', ');
  const references = `${header('references')} ${header('message-id')}`.trim();
  return send(
    mailbox,
    { ...draft, to, subject: header('subject'), inReplyTo: header('message-id'), references },
    options.senderName,
    threadId,
  );
}

/** The headers that put a draft at the end of a thread. */
export async function lastOf(mailbox: Mailbox, threadId: string): Promise<Pick<Draft, 'inReplyTo' | 'references'>> {
  const query = { format: 'metadata', metadataHeaders: 'Message-ID' };
  const { messages = [] } = await mailbox.call<{ messages?: Message[] }>(
    'GET',
    `threads/${pathSegment(threadId, 'threadId')}`,
    { query },
  );
  const id = messages.at(-1)?.payload?.headers?.find(({ name }) => name.toLowerCase() === 'message-id')?.value;
  return { inReplyTo: id, references: id };
}
