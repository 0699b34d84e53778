import {
  actOnItems,
  collection,
  flag,
  type JsonObject,
  type NodeContext,
  type NodeType,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { approvalMail, approvalPage, approvalProperties, attribution, sendAndWait } from '../approvals/index.ts';
import { attachmentsOf, type Draft, messageOf } from '../mail/composing.ts';
import { smtpCredential } from './credential.ts';

type Extras = Partial<Record<'ccEmail' | 'bccEmail' | 'attachments' | 'fileAttachments' | 'replyTo', string>>;

interface Parameters extends Extras {
  operation: 'send' | 'sendAndWait';
  fromEmail: string;
  toEmail: string;
  subject: string;
  text?: string;
  html?: string;
  options: Extras & { allowUnauthorizedCerts?: boolean };
}

const FORMATS = { text: 'Text', html: 'HTML', both: 'Both' };
const extras = [
  text('ccEmail', 'Cc'),
  text('bccEmail', 'Bcc'),
  {
    ...text('attachments', 'Attachments'),
    description: "The item's files, with commas between. HTML can show one as `cid:<key>`.",
  },
];

async function send(
  context: NodeContext<Parameters>,
  parameters: Parameters,
  index: number,
  content: Partial<Draft>,
): Promise<JsonObject> {
  const { fromEmail: from, toEmail: to, subject, options } = parameters;
  const message = messageOf({ from, to, subject, ...content });
  // A mail that a fault makes go out twice has the same id, by which mail programs show it once.
  const messageId = `<${context.idempotencyKey(index)}@${/@([\w.-]+)/.exec(from)?.[1] ?? 'millrace.invalid'}>`;
  const info = await context.withClient(smtpCredential, ({ strict, lenient }) =>
    (options.allowUnauthorizedCerts ? lenient : strict).sendMail({ ...message, messageId }),
  );
  if (info.rejected?.length) context.warn(`The server refused the recipients ${info.rejected.join(', ')}`);
  return JSON.parse(JSON.stringify(info)) as JsonObject;
}

export const sendEmail: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.emailSend',
    displayName: 'Send Email',
    description: 'Sends a mail over SMTP, and can wait for an answer.',
    version: [1, 2, 2.1],
    properties: [
      selector('resource', 'Resource', { email: 'Email' }),
      selector('operation', 'Operation', { send: 'Send', sendAndWait: 'Send and wait for an answer' }),
      requiredText('fromEmail', 'From'),
      requiredText('toEmail', 'To'),
      text('subject', 'Subject'),
      ...shownWhen({ operation: ['send'] }, [
        { ...selector('emailFormat', 'Format', FORMATS, { '@version': [1] }), default: 'both' },
        selector('emailFormat', 'Format', FORMATS, { '@version': [2] }),
        { ...selector('emailFormat', 'Format', FORMATS, { '@version': [2.1] }), default: 'html' },
        ...shownWhen({ emailFormat: ['text', 'both'] }, [text('text', 'Text')]),
        ...shownWhen({ emailFormat: ['html', 'both'] }, [text('html', 'HTML')]),
        ...shownWhen({ '@version': [1] }, extras),
        collection('options', 'Options', [
          ...extras,
          text('fileAttachments', 'Attachments that are never shown inline'),
          text('replyTo', 'Reply to'),
          flag('allowUnauthorizedCerts', 'Accept a certificate that does not verify'),
          attribution(),
        ]),
      ]),
      ...approvalProperties,
    ],
  },
  credentials: [smtpCredential],
  traits: ({ operation }) => ({ effect: true, credentials: ['smtp'], takesRequest: operation === 'sendAndWait' }),
  webhook: approvalPage,
  run(context) {
    if (context.typed.operation === 'sendAndWait') {
      return sendAndWait(context, async (parameters, buttons) =>
        send(context, parameters, 0, await approvalMail(parameters.message, buttons)),
      );
    }
    return actOnItems(context, async ({ item, index, parameters }) => {
      const {
        ccEmail: cc,
        bccEmail: bcc,
        replyTo,
        attachments,
        fileAttachments,
        text,
        html,
      } = { ...parameters, ...parameters.options };
      const files = [
        ...attachmentsOf(item, attachments, context.files, html?.includes('cid:')),
        ...attachmentsOf(item, fileAttachments, context.files),
      ];
      return { json: await send(context, parameters, index, { cc, bcc, replyTo, text, html, attachments: files }) };
    });
  },
};
