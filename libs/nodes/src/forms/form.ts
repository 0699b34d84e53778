import { type BinaryFile, choice, flag, NodeError, type Property, section, shownWhen, text } from '@millrace/node-kit';
import { type Field, fieldsProperty, readFields } from './fields.ts';

export const FORM_TRIGGER = 'n8n-nodes-base.formTrigger';
export const FORM = 'n8n-nodes-base.form';

/** A page of fields, whichever node shows it. */
export interface Form {
  title: string;
  description: string;
  fields: Field[];
  buttonLabel?: string;
  css?: string;
  /** For `submittedAt`. */
  timezone: string;
  authentication: 'none' | 'basicAuth';
  responseMode: 'onReceived' | 'lastNode' | 'responseNode';
  /** What follows a submission, unless a node says otherwise. */
  thanks?: string;
  redirectUrl?: string;
}

/** The page that ends a form. */
export interface Ending {
  title: string;
  message: string;
  name?: string;
  css?: string;
  redirectUrl?: string;
  /** A whole page of the author's, in place of ours. */
  page?: string;
  file?: BinaryFile;
}

/** What Form Trigger and Wait have in common. */
export interface FormParameters {
  formTitle: string;
  formDescription: string;
  formFields: { values?: unknown[] };
  responseMode: Form['responseMode'];
  options: {
    buttonLabel?: string;
    customCss?: string;
    formSubmittedText?: string;
    respondWithOptions?: { values?: { formSubmittedText?: string; redirectUrl?: string } };
  };
}

export const headingProperties = [text('formTitle', 'Title'), text('formDescription', 'Description')];
export const cssOption = text('customCss', 'CSS');
export const buttonOption = text('buttonLabel', 'Button label', 'Submit');

export function loginProperty(name: string): Property {
  const offered = { none: 'None', basicAuth: 'User and password' };
  return { ...choice(name, 'Authentication', offered), noDataExpression: true };
}

export const formProperties: Property[] = [
  ...headingProperties,
  fieldsProperty,
  choice('responseMode', 'Answer', {
    onReceived: 'When the form is stored',
    lastNode: 'When the workflow ends',
    responseNode: 'With a Respond to Webhook node',
  }),
];

export const formOptions: Property[] = [
  buttonOption,
  cssOption,
  { ...flag('appendAttribution', 'Attribution'), description: 'Pages carry no attribution either way.' },
  section('respondWithOptions', 'After submitting', 'values', [
    choice('respondWith', 'Show', { text: 'A text', redirect: 'Another page' }),
    ...shownWhen({ respondWith: ['text'] }, [text('formSubmittedText', 'Text')]),
    ...shownWhen({ respondWith: ['redirect'] }, [text('redirectUrl', 'URL')]),
  ]),
  text('formSubmittedText', 'Text after submitting'),
];

export function formOf(parameters: FormParameters, version: number): Omit<Form, 'timezone' | 'authentication'> {
  const { formTitle, formDescription, formFields, responseMode, options } = parameters;
  const after = options.respondWithOptions?.values;
  return {
    title: formTitle,
    description: formDescription,
    fields: readFields(formFields.values, version),
    buttonLabel: options.buttonLabel,
    css: options.customCss,
    responseMode,
    thanks: after?.formSubmittedText || options.formSubmittedText,
    redirectUrl: after?.redirectUrl ? webUrl(after.redirectUrl) : undefined,
  };
}

/** A bare host is taken for HTTPS. */
export function webUrl(given: string): string {
  const typed = given.trim();
  const url = URL.parse(/^[a-z]+:\/\//i.test(typed) ? typed : `https://${typed}`);
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url.href;
  throw new NodeError(`"${typed.slice(0, 100)}" is not an HTTP URL to redirect to`, { parameter: 'redirectUrl' });
}
