// The pages that a paused execution shows. A worker evaluates one and stores it as a file, as it may be far larger
// than a waitpoint may be. The gateway serves it from there.

import {
  attributes,
  type BinaryFile,
  fileContent,
  type Files,
  type IncomingRequest,
  markup,
  pageReply,
  type Reply,
  contentOf,
  type WebhookBehaviour,
  type WebhookContext,
  workflowReply,
} from '@millrace/node-kit';
import { create as contentDisposition } from 'content-disposition';
import { type Ending, type Form, FORM, FORM_TRIGGER, type FormParameters } from './form.ts';
import { seeOther } from './outcome.ts';
import { loadSanitiser } from './sanitise.ts';
import { FORM_METHODS, preflight, serveForm } from './serve.ts';

export interface StoredPage {
  page: BinaryFile;
  isEnding: boolean;
  suffix: string;
}

export async function storePage(page: Form | Ending, files: Files, suffix = ''): Promise<StoredPage> {
  const file = await files.write(Buffer.from(JSON.stringify(page)), { mimeType: 'application/json' });
  return { page: file, isEnding: !('fields' in page), suffix };
}

export const waitingPage: WebhookBehaviour<StoredPage> = {
  route: ({ isEnding, suffix }) => ({
    methods: FORM_METHODS,
    path: suffix.replace(/^\/+|\/+$/g, ''),
    page: isEnding ? 'ending' : 'form',
  }),
  preflight,
  async receive(request, context) {
    const page = JSON.parse((await context.files.read(context.parameters.page)).toString()) as Form | Ending;
    const first = firstPageOf(context);
    const css = page.css || first?.options.customCss;
    if (!('fields' in page)) return { refusal: await endingPage({ ...page, css }, request) };
    const title = page.title || first?.formTitle || '';
    const buttonLabel = page.buttonLabel || first?.options.buttonLabel;
    return serveForm({ ...page, title, buttonLabel, css }, request, context);
  },
};

/** A Form node's page takes from its trigger what it does not set itself. */
function firstPageOf(context: WebhookContext<StoredPage>): FormParameters | undefined {
  if (context.nodeType !== FORM) return undefined;
  return context.nodesBefore().find(({ node }) => node.type === FORM_TRIGGER)?.parameters as FormParameters | undefined;
}

async function endingPage(ending: Ending, request: IncomingRequest): Promise<Reply> {
  const { title, message, name, css, redirectUrl, page, file } = ending;
  if (redirectUrl) return seeOther(redirectUrl);
  if (page !== undefined) return workflowReply(200, { 'referrer-policy': 'strict-origin' }, contentOf(page));
  const query = new URLSearchParams(request.query);
  if (file && query.has('download')) {
    return workflowReply(
      200,
      { 'content-disposition': contentDisposition(file.fileName ?? 'file') },
      fileContent(file),
    );
  }
  query.set('download', '1');
  const href = `?${query.toString()}`;
  const content = file && markup`<a class="button"${attributes({ href })}>Download ${file.fileName ?? 'the file'}</a>`;
  const description = message && (await loadSanitiser())(message);
  return pageReply(
    200,
    { title: title || 'Thank you', name, description, content, css },
    file && { refresh: `0; url=${href}` },
  );
}
