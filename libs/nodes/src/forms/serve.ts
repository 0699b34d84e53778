import { hash } from 'node:crypto';
import {
  type Answer,
  type IncomingRequest,
  jsonReply,
  type Reception,
  type Reply,
  wantsPage,
  type WebhookContext,
} from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { schemes } from '../webhook/authentication.ts';
import { parseQuery } from '../webhook/fields.ts';
import { Refusal } from '../webhook/refusal.ts';
import type { Field } from './fields.ts';
import { FORM, type Form } from './form.ts';
import { outcomeOf, seeOther } from './outcome.ts';
import { formPage, SHOWING } from './render.ts';
import { Submission } from './submission.ts';
import { initialValues, problemOf } from './values.ts';

type Context = WebhookContext<unknown>;

export const FORM_METHODS = ['GET', 'POST'];

const STORED: Answer = { by: 'gateway', reply: jsonReply(200, { status: 200 }) };
const ANSWERS: Record<Form['responseMode'], Answer> = {
  onReceived: STORED,
  lastNode: { by: 'lastNode', data: 'noData' },
  responseNode: { by: 'responder' },
};

export function preflight(): Reply {
  return { status: 204, headers: { allow: FORM_METHODS.join(', ') } };
}

export function credentialsFor(authentication: Form['authentication']): string[] {
  return authentication === 'basicAuth' ? [schemes.basicAuth.credentialType] : [];
}

/** Shows the form for a GET, and takes its answers from a POST. `check` throws `Refusal` for a caller to turn away. */
export async function serveForm(
  form: Form,
  request: IncomingRequest,
  context: Context,
  check?: () => void,
): Promise<Reception> {
  try {
    check?.();
    if (form.authentication === 'basicAuth') {
      await schemes.basicAuth.check(request, await context.credential(schemes.basicAuth.credentialType));
    }
    if (request.method === 'POST') return await take(form, request, context);
    const query = new URLSearchParams(request.query);
    return {
      refusal: await formPage(form, { valuesOf: (field) => initialValues(field, query) }, context.waitpointUrl),
    };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.reply };
    throw error;
  }
}

async function take(form: Form, request: IncomingRequest, context: Context): Promise<Reception> {
  const isBrowser = wantsPage(request);
  const submission = await Submission.from(request, context.files);
  const problems = problemsOf(form, submission);
  if (problems.size > 0) {
    const filling = { valuesOf: (field: Field) => submission.valuesOf(field), problems };
    return { refusal: isBrowser ? await formPage(form, filling, context.waitpointUrl) : problemsReply(problems) };
  }

  const item = submission.toItem(form.fields);
  // A second click on the button sends the same showing and the same answers.
  const showing = submission.texts[SHOWING];
  const idempotency = showing ? { key: hash('sha256', JSON.stringify([showing, item])) } : undefined;
  Object.assign(item.json, {
    submittedAt: DateTime.now().setZone(form.timezone).toISO(),
    formMode: request.isTest ? 'test' : 'production',
  });
  if (request.query && !context.waitpointUrl) item.json.formQueryParameters = parseQuery(request.query);

  const goesOn = leadsToPage(form, context);
  const present = (reply: Reply, formWaitingUrl: string): Reply => {
    if (!goesOn || reply.status !== 200) return outcomeOf(form, reply, isBrowser);
    return isBrowser ? seeOther(formWaitingUrl) : jsonReply(200, { formWaitingUrl });
  };
  return { outputs: [[item]], answer: goesOn ? STORED : ANSWERS[form.responseMode], idempotency, present };
}

/** A Wait's form is often for somebody else, such as an approver. Only a form that waits for an answer leads to it. */
function leadsToPage({ responseMode }: Form, context: Context): boolean {
  const mayLeadToWait = responseMode === 'responseNode' && !context.hasResponder;
  return context
    .nodesAfter()
    .some(({ node, parameters }) => node.type === FORM || (mayLeadToWait && parameters.resume === 'form'));
}

function problemsOf({ fields }: Form, submission: Submission): Map<Field, string> {
  return new Map(
    fields.flatMap((field) => {
      const problem = problemOf(field, submission.valuesOf(field), submission.uploadsOf(field));
      return problem ? [[field, problem]] : [];
    }),
  );
}

function problemsReply(problems: Map<Field, string>): Reply {
  const fields = Object.fromEntries([...problems].map(([{ id }, problem]) => [id, problem]));
  return jsonReply(422, { code: 422, message: Object.values(fields).join('. '), fields });
}
