import {
  choice,
  collection,
  flag,
  type Property,
  requiredText,
  section,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { fieldsProperty } from '../forms/fields.ts';
import { type LimitParameters, limitProperties } from '../wait/limit.ts';

type Texts<Names extends string> = Partial<Record<Names, string>>;

export interface ApprovalParameters {
  message: string;
  responseType: 'approval' | 'freeText' | 'customForm';
  approvalOptions?: {
    values?: Texts<
      'approvalType' | 'approveLabel' | 'disapproveLabel' | 'buttonApprovalStyle' | 'buttonDisapprovalStyle'
    >;
  };
  formFields?: { values?: unknown[] };
  jsonOutput?: unknown;
  options: Texts<
    | 'messageButtonLabel'
    | 'responseFormTitle'
    | 'responseFormDescription'
    | 'responseFormButtonLabel'
    | 'responseFormCustomCss'
  > & { limitWaitTime?: { values?: LimitParameters } };
}

export function attribution(name = 'appendAttribution'): Property {
  return { ...flag(name, 'Attribution'), description: 'Messages carry no attribution either way.' };
}

/** Here the section's presence switches the limit on, and n8n's default is 45 minutes. */
const limit = limitProperties.slice(1).map((property): Property => {
  if (property.name === 'limitType') return { ...property, displayOptions: undefined };
  const byDefault = { resumeAmount: 45, resumeUnit: 'minutes' }[property.name];
  return byDefault ? { ...property, default: byDefault } : property;
});

/** Those of the operation `sendAndWait`. */
export const approvalProperties: Property[] = shownWhen({ operation: ['sendAndWait'] }, [
  requiredText('message', 'Message'),
  selector('responseType', 'Ask for', { approval: 'Approval', freeText: 'Text', customForm: 'A form' }),
  ...shownWhen({ responseType: ['approval'] }, [
    section('approvalOptions', 'Buttons', 'values', [
      choice('approvalType', 'Offer', { single: 'Approve', double: 'Approve and decline' }),
      text('approveLabel', 'Label to approve', 'Approve'),
      choice('buttonApprovalStyle', 'Style to approve', ['primary', 'secondary']),
      text('disapproveLabel', 'Label to decline', 'Decline'),
      choice('buttonDisapprovalStyle', 'Style to decline', ['secondary', 'primary']),
    ]),
  ]),
  selector(
    'defineForm',
    'Define the fields',
    { fields: 'One by one', json: 'As JSON' },
    { responseType: ['customForm'] },
  ),
  ...shownWhen({ defineForm: ['fields'] }, [fieldsProperty]),
  ...shownWhen({ defineForm: ['json'] }, [{ name: 'jsonOutput', displayName: 'Fields', type: 'json', default: '[]' }]),
  collection('options', 'Options', [
    section('limitWaitTime', 'Limit the wait', 'values', limit),
    text('messageButtonLabel', 'Label of the link to the form', 'Respond'),
    text('responseFormTitle', 'Title of the page'),
    text('responseFormDescription', 'Description on the page'),
    text('responseFormButtonLabel', "Label of the form's button", 'Submit'),
    text('responseFormCustomCss', 'CSS'),
    attribution(),
  ]),
]);
