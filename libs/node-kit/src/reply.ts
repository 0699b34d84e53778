import { type BinaryFile, type Item, NodeError } from '@millrace/workflow';
import { readField } from './field-path.ts';
import { fileOf } from './files.ts';
import { headersFrom } from './headers.ts';
import type { LastNodeAnswer, Reply } from './webhook.ts';

const JSON_TYPE = 'application/json; charset=utf-8';

/** Webhooks share the editor's origin. A page under this policy runs, but in an origin of its own. */
const SANDBOX =
  'sandbox allow-downloads allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-scripts ' +
  'allow-top-navigation-by-user-activation allow-top-navigation-to-custom-protocols';

export function jsonReply(status: number, value: unknown): Reply {
  return { status, headers: { 'content-type': JSON_TYPE }, body: JSON.stringify(value) };
}

/** A reply's body, and the media type that it has unless a header says otherwise. */
export interface Content extends Pick<Reply, 'body' | 'file'> {
  type: string;
}

export function jsonContent(value: unknown): Content {
  return { type: JSON_TYPE, body: JSON.stringify(value) };
}

/** Text is a page, `undefined` is no body, and anything else is JSON. */
export function contentOf(value: unknown): Content | undefined {
  if (value === undefined) return undefined;
  return typeof value === 'string' ? { type: 'text/html; charset=utf-8', body: value } : jsonContent(value);
}

export function fileContent({ id, bytes, mimeType }: BinaryFile): Content {
  const { type = '' } = headersFrom([{ name: 'type', value: mimeType }]);
  return { type, file: { id, bytes } };
}

export function checkStatus(status: number): number {
  if (Number.isInteger(status) && status >= 200 && status <= 599) return status;
  throw new NodeError(`The response code ${status} is not a whole number from 200 to 599`);
}

/** A reply that a workflow's author has shaped. `headers` come from `headersFrom`. */
export function workflowReply(status: number, headers: Record<string, string> = {}, content?: Content): Reply {
  if (!content) return { status, headers };
  const all: Record<string, string> = { 'content-type': content.type, ...headers };
  if (all['content-type'] !== JSON_TYPE) {
    // A browser enforces every policy of a list, so the author's own cannot lift ours.
    const own = all['content-security-policy'];
    all['content-security-policy'] = own ? `${own}, ${SANDBOX}` : SANDBOX;
  }
  return { status, headers: all, body: content.body, file: content.file };
}

/** `items` is the first output of the node that ran last. When it lacks what is asked for, the reply is a 500. */
export function lastNodeReply(answer: LastNodeAnswer, items: Item[]): Reply {
  try {
    const content = lastNodeContent(answer, items);
    const type = answer.contentType;
    return workflowReply(answer.status ?? 200, answer.headers, content && type ? { ...content, type } : content);
  } catch (error) {
    if (error instanceof NodeError) return jsonReply(500, { message: error.message });
    throw error;
  }
}

function lastNodeContent({ data, property }: LastNodeAnswer, items: Item[]): Content | undefined {
  if (data === 'noData') return undefined;
  if (data === 'allEntries') return contentOf(items.map(({ json }) => json));
  const [first] = items;
  if (!first) throw new NodeError('The last node gave no item to answer with');
  if (data === 'firstEntryBinary') return fileContent(fileOf(first, property ?? 'data'));
  return property === undefined ? jsonContent(first.json) : contentOf(readField(first.json, property));
}
