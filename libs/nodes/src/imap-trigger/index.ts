import { addAbortListener } from 'node:events';
import {
  attempt,
  choice,
  collection,
  flag,
  NodeError,
  type NodeType,
  number,
  requiredText,
  selector,
  shownWhen,
  type SourceContext,
  text,
  type TriggerEvent,
  withoutExpressions,
} from '@millrace/node-kit';
import type { ImapFlow } from 'imapflow';
import { imapCredential } from './credential.ts';
import { type Format, itemOf } from './items.ts';
import { searchOf } from './search.ts';

const BATCH_MAILS = 50;
const BATCH_BYTES = 16 * 1024 * 1024;
/** For a server that does not tell of new mail, or a notice that was lost. */
const LOOK_EVERY_MS = 60_000;

interface Parameters extends Format {
  mailbox: string;
  postProcessAction: 'read' | 'nothing';
  options: {
    customEmailConfig?: string;
    allowUnauthorizedCerts?: boolean;
    trackLastMessageId?: boolean;
    forceReconnect?: number;
  };
}

/** A server that renumbers a mailbox gives it a new `validity`. */
type Position = { validity: string; uid: number };

async function find(session: ImapFlow, { options }: Parameters, after: number): Promise<number[]> {
  const uids = await session.search({ ...searchOf(options.customEmailConfig), uid: `${after + 1}:*` }, { uid: true });
  if (!uids) throw new NodeError('The server refused the search');
  // `n:*` includes the last mail even when that is before n.
  return uids.filter((uid) => uid > after).sort((a, b) => a - b);
}

/** The first of these mails, as many as fit in memory together. */
async function fetchSome(
  session: ImapFlow,
  uids: number[],
  prefix: string,
  format: Format,
): Promise<{ taken: number[]; events: TriggerEvent[] }> {
  const sizes = new Map(
    (await session.fetchAll(uids, { size: true }, { uid: true })).map(({ uid, size }) => [uid, size]),
  );
  let bytes = 0;
  const taken = uids.filter((uid, at) => (bytes += sizes.get(uid) ?? 0) <= BATCH_BYTES || at === 0);
  const mails = await session.fetchAll(taken, { source: true }, { uid: true });
  const events = mails.flatMap(({ uid, source }): TriggerEvent[] =>
    source ? [{ key: `${prefix}/${uid}`, item: (files) => itemOf(source, uid, format, files) }] : [],
  );
  return { taken, events };
}

async function watch(session: ImapFlow, context: SourceContext<Parameters>): Promise<void> {
  const { parameters, signal } = context;
  const validity = String((await session.mailboxOpen(parameters.mailbox)).uidValidity);
  const stored = context.position as Position | undefined;
  let last = stored?.validity === validity ? stored.uid : 0;
  let wake = (): void => {};
  session.on('exists', () => wake()).on('close', () => wake());
  using _closing = addAbortListener(signal, () => session.close());
  const until = Date.now() + (parameters.options.forceReconnect || Infinity) * 60_000;

  while (!signal.aborted && Date.now() < until) {
    const news = new Promise<void>((resolve) => (wake = resolve));
    for (let uids = await find(session, parameters, last); uids.length > 0;) {
      const { taken, events } = await fetchSome(
        session,
        uids.slice(0, BATCH_MAILS),
        `${parameters.mailbox}/${validity}`,
        parameters,
      );
      await context.emit(events.map((event) => [event]));
      // Before the position moves, so that a fault leaves no mail unmarked.
      if (
        parameters.postProcessAction === 'read' &&
        !(await session.messageFlagsAdd(taken, ['\\Seen'], { uid: true }))
      ) {
        throw new NodeError('The server did not mark the mail as read');
      }
      await context.emit([], { validity, uid: (last = taken.at(-1)!) });
      uids = uids.slice(taken.length);
    }
    const timer = setTimeout(() => wake(), LOOK_EVERY_MS);
    // The next command ends the IDLE, and meets whatever has broken it.
    session.idle().catch(() => {});
    await news;
    clearTimeout(timer);
    if (!session.usable) throw new NodeError('The server has closed the connection');
  }
}

export const imapTrigger: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.emailReadImap',
    displayName: 'Email Trigger (IMAP)',
    description: 'Starts one execution for each unread mail.',
    version: [1, 2, 2.1],
    properties: withoutExpressions([
      { ...requiredText('mailbox', 'Mailbox', 'INBOX'), pickList: 'mailbox' },
      choice('postProcessAction', 'Afterwards', { read: 'Mark as read', nothing: 'Leave as it is' }),
      selector('format', 'Output', { simple: 'Texts and headers', resolved: 'All, parsed', raw: 'The raw body' }),
      ...shownWhen({ format: ['simple'] }, [flag('downloadAttachments', 'Download attachments')]),
      text('dataPropertyAttachmentsPrefixName', "Prefix of the attachments' keys", 'attachment_'),
      collection('options', 'Options', [
        text('customEmailConfig', 'Rules, as JSON', '["UNSEEN"]'),
        flag('allowUnauthorizedCerts', 'Accept a certificate that does not verify'),
        number('forceReconnect', 'Reconnect after so many minutes', 60),
        { ...flag('trackLastMessageId', 'Only new mail', true), description: 'It cannot be turned off.' },
      ]),
    ]),
  },
  credentials: [imapCredential],
  traits({ options }) {
    const search = attempt(() => searchOf(options.customEmailConfig));
    const problems = search instanceof NodeError ? [search.message] : [];
    if (options.trackLastMessageId === false)
      problems.push('trackLastMessageId cannot be off: no mail starts two executions');
    return { credentials: ['imap'], problems };
  },
  pickLists: {
    mailbox: (outside) =>
      outside.withClient(imapCredential, (withSession) =>
        withSession(async (session) => (await session.list()).map(({ path }) => ({ name: path, value: path }))),
      ),
  },
  trigger: {
    on: 'stream',
    listen: (context) =>
      context.withClient(imapCredential, async (withSession) => {
        const { allowUnauthorizedCerts } = context.parameters.options;
        while (!context.signal.aborted) await withSession((session) => watch(session, context), allowUnauthorizedCerts);
      }),
    sample: (context) =>
      context.withClient(imapCredential, (withSession) => {
        const { parameters } = context;
        return withSession(async (session) => {
          await session.mailboxOpen(parameters.mailbox, { readOnly: true });
          const newest = (await find(session, parameters, 0)).slice(-1);
          return newest.length > 0 ? (await fetchSome(session, newest, '', parameters)).events : [];
        }, parameters.options.allowUnauthorizedCerts);
      }),
  },
};
