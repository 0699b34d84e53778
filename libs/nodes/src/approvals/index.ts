import {
  jsonParameter,
  markup,
  type NodeContext,
  type NodeResult,
  parseLenientJson,
  withRequestOptions,
  type Outside,
  type RequestOptions,
} from '@millrace/node-kit';
import { readFields } from '../forms/fields.ts';
import { loadSanitiser } from '../forms/sanitise.ts';
import { limitOf } from '../wait/limit.ts';
import type { ApprovalParameters } from './description.ts';
import type { Asked, Question } from './page.ts';

export { type ApprovalParameters, approvalProperties, attribution } from './description.ts';
export { approvalPage } from './page.ts';

export interface Button {
  label: string;
  url: string;
  isPrimary: boolean;
}

const TEXT_FIELDS = [{ fieldType: 'textarea', fieldLabel: 'Your answer', fieldName: 'text', requiredField: true }];
/** The version of the Form node whose fields have a name apart from their label. */
const NAMED_FIELDS = 2.4;

/** Has `send` deliver the first item's message with its buttons, and pauses until somebody answers. */
export async function sendAndWait<P>(
  context: NodeContext<P>,
  send: (parameters: P & ApprovalParameters, buttons: Button[], outside: Outside) => Promise<unknown>,
): Promise<NodeResult> {
  const parameters = (await context.parameters()) as P & ApprovalParameters & { requestOptions?: RequestOptions };
  const { approvalOptions, options } = parameters;
  if (context.items.length > 1) context.warn(`Only the first of ${context.items.length} items is sent and waited for`);
  const limit = options.limitWaitTime?.values;
  const until = limit && limitOf({ ...limit, limitWaitTime: true }, context.timezone);
  const question = questionOf(parameters, context.timezone);
  const stored = await context.files.write(Buffer.from(JSON.stringify(question)), { mimeType: 'application/json' });

  const { url, token } = context.pageLink();
  const { buttonApprovalStyle = 'primary', buttonDisapprovalStyle } = approvalOptions?.values ?? {};
  const buttons = question.buttons
    ? Object.entries(question.buttons).map(([approved, label]) => ({
        label,
        url: `${url}&approved=${approved}`,
        isPrimary: (approved === 'true' ? buttonApprovalStyle : buttonDisapprovalStyle) === 'primary',
      }))
    : [{ label: options.messageButtonLabel || 'Respond', url, isPrimary: true }];
  await send(parameters, buttons, withRequestOptions(context, parameters.requestOptions));
  return { pause: { until, webhook: { question: stored, token } satisfies Asked } };
}

function questionOf(parameters: ApprovalParameters, timezone: string): Question {
  const { message, responseType, approvalOptions, formFields, jsonOutput, options } = parameters;
  const { approvalType, approveLabel, disapproveLabel } = approvalOptions?.values ?? {};
  const own = formFields ? formFields.values : jsonParameter(jsonOutput, 'jsonOutput', parseLenientJson);
  const isApproval = responseType === 'approval';
  return {
    title: options.responseFormTitle || (isApproval ? 'Confirm your answer' : 'Your answer'),
    description: options.responseFormDescription || message,
    fields: readFields(responseType === 'freeText' ? TEXT_FIELDS : own, NAMED_FIELDS),
    buttonLabel: options.responseFormButtonLabel,
    css: options.responseFormCustomCss,
    timezone,
    authentication: 'none',
    responseMode: 'onReceived',
    buttons: isApproval
      ? { true: approveLabel || 'Approve', ...(approvalType === 'double' && { false: disapproveLabel || 'Decline' }) }
      : undefined,
  };
}

/** The message may be HTML. What could run or hide the buttons is taken out. */
export async function approvalMail(message: string, buttons: Button[]): Promise<{ html: string; text: string }> {
  const sanitise = await loadSanitiser();
  const links = buttons.map(({ label, url, isPrimary }) => {
    const colours = isPrimary ? 'background:#1f5fbf;color:#fff' : 'background:#e8eaee;color:#111';
    return markup`<a href="${url}" style="${colours};display:inline-block;padding:10px 20px;margin-right:8px;border-radius:6px;text-decoration:none">${label}</a>`;
  });
  return {
    html: markup`<div style="font-family:sans-serif"><div style="white-space:pre-line">${sanitise(message)}</div><p>${links}</p></div>`
      .text,
    text: [message, ...buttons.map(({ label, url }) => `${label}: ${url}`)].join('\n\n'),
  };
}
