import { collection, type NodeDescription, requiredText, selector, shownWhen, text } from '@millrace/node-kit';
import { fieldsProperty } from '../forms/fields.ts';
import { buttonOption, cssOption, FORM, headingProperties } from '../forms/form.ts';
import { type LimitParameters, limitProperties } from '../wait/limit.ts';

export interface Parameters extends LimitParameters {
  operation: 'page' | 'completion';
  defineForm?: 'fields' | 'json';
  formFields?: { values?: unknown[] };
  jsonOutput?: unknown;
  respondWith?: 'text' | 'redirect' | 'showText' | 'returnBinary';
  completionTitle?: string;
  completionMessage?: string;
  redirectUrl?: string;
  responseText?: string;
  inputDataFieldName?: string;
  options: { formTitle?: string; formDescription?: string; buttonLabel?: string; customCss?: string };
}

const ENDINGS = { text: 'A message', redirect: 'Another page', showText: 'A page of HTML', returnBinary: 'A file' };

export const description: NodeDescription = {
  name: FORM,
  displayName: 'Form',
  description: 'Shows the next page of a form and waits for its answers, or shows the page that ends it.',
  version: [1, 2.3, 2.4, 2.5],
  properties: [
    selector('operation', 'Page', { page: 'Next page', completion: 'Ending' }),
    selector('defineForm', 'Define the fields', { fields: 'One by one', json: 'As JSON' }, { operation: ['page'] }),
    ...shownWhen({ defineForm: ['fields'] }, [fieldsProperty]),
    ...shownWhen({ defineForm: ['json'] }, [
      { name: 'jsonOutput', displayName: 'Fields', type: 'json', default: '[]' },
    ]),
    selector('respondWith', 'End with', ENDINGS, { operation: ['completion'] }),
    ...shownWhen({ respondWith: ['text', 'returnBinary'] }, [
      text('completionTitle', 'Title'),
      text('completionMessage', 'Message'),
    ]),
    ...shownWhen({ respondWith: ['redirect'] }, [requiredText('redirectUrl', 'URL')]),
    ...shownWhen({ respondWith: ['showText'] }, [text('responseText', 'HTML')]),
    ...shownWhen({ respondWith: ['returnBinary'] }, [requiredText('inputDataFieldName', 'File', 'data')]),
    ...limitProperties,
    collection('options', 'Options', [...headingProperties, buttonOption, cssOption]),
  ],
};
