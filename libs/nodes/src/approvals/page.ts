// The page behind the links of `sendAndWait`. Opening a link only shows it, since mail scanners and link previews open
// every link. The answer is a POST from the page.

import { timingSafeEqual } from 'node:crypto';
import {
  attributes,
  type BinaryFile,
  type IncomingRequest,
  markup,
  pageReply,
  type Reception,
  type WebhookBehaviour,
  type WebhookContext,
} from '@millrace/node-kit';
import type { Form } from '../forms/form.ts';
import { loadSanitiser } from '../forms/sanitise.ts';
import { FORM_METHODS, preflight, serveForm } from '../forms/serve.ts';

/** A form, or with `buttons` a question. They are by the value of `approved` in their links. */
export type Question = Form & { buttons?: Record<string, string> };

export interface Asked {
  question: BinaryFile;
  token: string;
}

const behaviour: WebhookBehaviour<Asked> = {
  route: () => ({ methods: FORM_METHODS, path: '', page: 'form' }),
  preflight,
  async receive(request, context) {
    const query = new URLSearchParams(request.query);
    const [given, token] = [query.get('token') ?? '', context.parameters.token].map((text) => Buffer.from(text));
    if (given!.length !== token!.length || !timingSafeEqual(given!, token!)) return { refusal: spentPage() };
    const question = JSON.parse((await context.files.read(context.parameters.question)).toString()) as Question;
    if (question.buttons) return confirm(question, query.get('approved') ?? '', request, context);
    const reception = await serveForm(question, request, context);
    if ('refusal' in reception) return reception;
    const { json, binary } = reception.outputs[0]![0]!;
    const { submittedAt: _at, formMode: _mode, ...data } = json;
    return { ...reception, outputs: [[{ json: { data }, binary }]] };
  },
};

/** The gateway calls it with what the pause carries, not with the node's parameters. */
export const approvalPage = behaviour as WebhookBehaviour<never>;

function spentPage(): ReturnType<typeof pageReply> {
  return pageReply(410, {
    title: 'This link is no longer valid',
    description: 'Its question has been answered, or has expired.',
  });
}

async function confirm(
  question: Question,
  approved: string,
  request: IncomingRequest,
  context: WebhookContext<Asked>,
): Promise<Reception> {
  const { title, description, css, buttons = {} } = question;
  if (!Object.hasOwn(buttons, approved)) return { refusal: spentPage() };
  if (request.method === 'POST' && new URLSearchParams((await request.body()).toString()).has('confirmed')) {
    const reply = pageReply(200, {
      title: 'Thank you',
      description: `Your answer has been received: ${buttons[approved]}`,
      css,
    });
    return { outputs: [[{ json: { data: { approved: approved === 'true' } } }]], answer: { by: 'gateway', reply } };
  }
  const content = markup`<form method="post"${attributes({ action: context.waitpointUrl })}>
<input type="hidden" name="confirmed" value="yes">
<button class="button">${buttons[approved]}</button>
</form>`;
  return { refusal: pageReply(200, { title, description: (await loadSanitiser())(description), content, css }) };
}
