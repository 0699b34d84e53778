import {
  actOnItems,
  collection,
  fileOf,
  type JsonObject,
  type Made,
  multipartBody,
  type NodeContext,
  type NodeType,
  requestOptions,
  type Task,
  toText,
} from '@millrace/node-kit';
import { approvalPage, approvalProperties, sendAndWait } from '../approvals/index.ts';
import { operationProperties } from '../lists/operations.ts';
import { callBot, download, telegramCredential } from './api.ts';
import { markupOf, type MarkupParameters } from './keyboards.ts';
import { operations } from './operations.ts';

interface Parameters extends MarkupParameters {
  resource: string;
  operation: string;
  chatId?: unknown;
  text?: unknown;
  file?: string;
  binaryPropertyName?: string;
  download?: boolean;
  media?: { media?: { type: string; media: string; additionalFields: JsonObject }[] };
  additionalFields?: {
    fileName?: string;
    mimeType?: string;
    appendAttribution?: boolean;
    disable_web_page_preview?: boolean;
    parse_mode?: string;
  };
}

/** From this version a message with a link has no preview unless it asks for one. */
const NO_PREVIEW_VERSION = 1.2;
const LINK = /\w:\/\/\S|\S\.\S/;

async function act(
  { item, parameters, outside }: Task<Parameters>,
  { version, files }: NodeContext<Parameters>,
): Promise<Made> {
  const { resource, operation, binaryPropertyName, media } = parameters;
  const { method = operation, sends, file } = operations[resource]![operation]!;
  const { fileName, mimeType, appendAttribution: _none, ...more } = parameters.additionalFields ?? {};
  const hidesPreview = version >= NO_PREVIEW_VERSION || !LINK.test(toText(parameters.text));
  const json = {
    ...Object.fromEntries(Object.entries(sends).map(([key, { name }]) => [key, parameters[name as keyof Parameters]])),
    ...(file && { [file]: parameters.file }),
    ...(media && {
      media: (media.media ?? []).map(({ additionalFields, ...entry }) => ({ ...entry, ...additionalFields })),
    }),
    ...more,
    ...(operation === 'sendMessage' && {
      disable_web_page_preview: more.disable_web_page_preview ?? (hidesPreview || undefined),
      parse_mode: more.parse_mode ?? 'Markdown',
    }),
    reply_markup: markupOf(parameters),
  };
  if (binaryPropertyName !== undefined) {
    const upload = fileOf(item, binaryPropertyName);
    const fields = Object.entries(json).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, toText(value)]],
    );
    const { body, type } = multipartBody(
      [...fields, [file!, { ...upload, fileName: fileName || upload.fileName }]],
      files,
    );
    return { json: await callBot(outside, method, { body, headers: { 'content-type': type } }) };
  }
  const reply = await callBot(outside, method, { json });
  if (operation === 'administrators') return (reply.result as JsonObject[]).map((each) => ({ json: each }));
  return parameters.download
    ? { json: reply, binary: { data: await download(outside, reply, files, mimeType) } }
    : { json: reply };
}

export const telegram: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.telegram',
    displayName: 'Telegram',
    description: 'Sends messages and files as a bot, and can wait for an answer.',
    version: [1, 1.1, 1.2],
    properties: [
      ...operationProperties(operations, ({ sends, others = [], more }) => [
        ...Object.values(sends),
        ...others,
        ...(more ? [collection('additionalFields', 'More', more)] : []),
      ]),
      ...approvalProperties,
      requestOptions,
    ],
  },
  credentials: [telegramCredential],
  traits: ({ operation }) => ({
    effect: true,
    credentials: ['telegramApi'],
    takesRequest: operation === 'sendAndWait',
  }),
  webhook: approvalPage,
  run(context) {
    if (context.typed.operation !== 'sendAndWait') return actOnItems(context, (task) => act(task, context));
    return sendAndWait(context, ({ chatId, message }, buttons, outside) => {
      const reply_markup = { inline_keyboard: [buttons.map(({ label, url }) => ({ text: label, url }))] };
      const json = {
        chat_id: chatId,
        text: message,
        parse_mode: 'Markdown',
        disable_web_page_preview: true,
        reply_markup,
      };
      return callBot(outside, 'sendMessage', { json });
    });
  },
};
