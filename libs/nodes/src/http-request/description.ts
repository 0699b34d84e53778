import { flag, type NodeDescription, type Property, requiredText, selector, shownWhen } from '@millrace/node-kit';
import { legacyProperties } from './legacy.ts';
import { optionProperties } from './option-properties.ts';
import { methods, nameField, pairRows, valueField } from './property-shapes.ts';

function sendSwitch(name: string, displayName: string): Property {
  return { ...flag(name, displayName), noDataExpression: true };
}

function json(name: string): Property {
  return { name, displayName: 'JSON', type: 'json', default: '' };
}

const PAIRS_OR_JSON = { keypair: 'Names and values', json: 'JSON' };
const fileField: Property = { name: 'inputDataFieldName', displayName: 'File', type: 'string', default: '' };
const textBody: Property = { ...valueField, name: 'body', displayName: 'Body' };

const authentication: Property[] = [
  selector('authentication', 'Authentication', {
    none: 'None',
    genericCredentialType: 'A generic credential',
    predefinedCredentialType: "A service's credential",
  }),
  ...shownWhen({ authentication: ['genericCredentialType'] }, [
    {
      ...selector('genericAuthType', 'Credential type', {
        httpBasicAuth: 'Basic',
        httpBearerAuth: 'Bearer token',
        httpDigestAuth: 'Digest',
        httpHeaderAuth: 'Header',
        httpMultipleHeadersAuth: 'Several headers',
        httpQueryAuth: 'Query parameter',
        httpCustomAuth: 'Custom',
        oAuth2Api: 'OAuth2',
      }),
      default: '',
    },
  ]),
  ...shownWhen({ authentication: ['predefinedCredentialType'] }, [
    { ...requiredText('nodeCredentialType', 'Credential type'), noDataExpression: true },
  ]),
];

const query: Property[] = [
  sendSwitch('sendQuery', 'Send a query'),
  ...shownWhen({ sendQuery: [true] }, [selector('specifyQuery', 'Query from', PAIRS_OR_JSON)]),
  ...shownWhen({ specifyQuery: ['keypair'] }, [pairRows('queryParameters', 'Query', 'parameters')]),
  ...shownWhen({ specifyQuery: ['json'] }, [json('jsonQuery')]),
];

const headers: Property[] = [
  sendSwitch('sendHeaders', 'Send headers'),
  ...shownWhen({ sendHeaders: [true] }, [selector('specifyHeaders', 'Headers from', PAIRS_OR_JSON)]),
  ...shownWhen({ specifyHeaders: ['keypair'] }, [pairRows('headerParameters', 'Headers', 'parameters')]),
  ...shownWhen({ specifyHeaders: ['json'] }, [json('jsonHeaders')]),
];

const partFields: Property[] = [
  selector('parameterType', 'Kind', { formData: 'Text', formBinaryData: 'File' }),
  nameField,
  ...shownWhen({ parameterType: ['formData'], '/contentType': ['multipart-form-data'] }, [valueField]),
  ...shownWhen({ '/contentType': ['json', 'form-urlencoded'] }, [valueField]),
  ...shownWhen({ parameterType: ['formBinaryData'], '/contentType': ['multipart-form-data'] }, [fileField]),
];

const body: Property[] = [
  sendSwitch('sendBody', 'Send a body'),
  ...shownWhen({ sendBody: [true] }, [
    selector('contentType', 'Kind of body', {
      json: 'JSON',
      'form-urlencoded': 'URL-encoded form',
      'multipart-form-data': 'Multipart form',
      binaryData: 'A file',
      raw: 'Text',
    }),
  ]),
  ...shownWhen({ contentType: ['json'] }, [selector('specifyBody', 'Body from', PAIRS_OR_JSON)]),
  ...shownWhen({ contentType: ['form-urlencoded'] }, [
    selector('specifyBody', 'Body from', { keypair: 'Names and values', string: 'Encoded text' }),
  ]),
  ...shownWhen({ specifyBody: ['keypair'] }, [pairRows('bodyParameters', 'Fields', 'parameters', partFields)]),
  ...shownWhen({ specifyBody: ['json'] }, [json('jsonBody')]),
  ...shownWhen({ specifyBody: ['string'] }, [textBody]),
  ...shownWhen({ contentType: ['multipart-form-data'] }, [
    pairRows('bodyParameters', 'Parts', 'parameters', partFields),
  ]),
  ...shownWhen({ contentType: ['binaryData'] }, [{ ...fileField, required: true }]),
  ...shownWhen({ contentType: ['raw'] }, [
    { name: 'rawContentType', displayName: 'Media type', type: 'string', default: '' },
    textBody,
  ]),
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.httpRequest',
  displayName: 'HTTP Request',
  description: 'Makes one HTTP call for each item, and gives the reply as items.',
  version: [1, 2, 3, 4, 4.1, 4.2, 4.3, 4.4, 4.5],
  properties: [
    { name: 'url', displayName: 'URL', type: 'string', default: '', required: true },
    ...shownWhen({ '@version': [{ _cnd: { gte: 2 } }] }, authentication),
    ...shownWhen({ '@version': [{ _cnd: { gte: 3 } }] }, [
      { name: 'method', displayName: 'Method', type: 'options', default: 'GET', options: methods },
      sendSwitch('provideSslCertificates', 'Use the certificates of an httpSslAuth credential'),
      ...query,
      ...headers,
      ...body,
      { name: 'options', displayName: 'Options', type: 'collection', default: {}, options: optionProperties },
      // n8n's editor saves these two of its own controls. They say nothing about the call, and are never shown.
      ...shownWhen({ '@version': [] }, [json('curlImport'), json('infoMessage')]),
    ]),
    ...shownWhen({ '@version': [1, 2] }, legacyProperties),
  ],
};
