import { choices, flag, type Property, section, shownWhen } from '@millrace/node-kit';
import { connectionOptions, nameField, pairRows } from './property-shapes.ts';

function deferred(name: string, displayName: string): Property {
  const description = 'An expression here can read `$response`, `$request` and `$pageCount`.';
  return { name, displayName, description, type: 'string', default: '', evaluation: 'deferred' };
}

const pagination: Property[] = [
  {
    name: 'paginationMode',
    displayName: 'Next page',
    type: 'options',
    default: 'updateAParameterInEachRequest',
    options: choices({
      off: 'None',
      updateAParameterInEachRequest: 'By parameters',
      responseContainsNextURL: 'By a URL in the reply',
    }),
  },
  ...shownWhen({ paginationMode: ['responseContainsNextURL'] }, [deferred('nextURL', 'URL of the next page')]),
  ...shownWhen({ paginationMode: ['updateAParameterInEachRequest'] }, [
    pairRows('parameters', 'Parameters', 'parameters', [
      {
        name: 'type',
        displayName: 'Place',
        type: 'options',
        default: 'qs',
        options: choices({ qs: 'Query', body: 'Body', headers: 'Header' }),
      },
      nameField,
      deferred('value', 'Value'),
    ]),
  ]),
  {
    name: 'paginationCompleteWhen',
    displayName: 'Stop when',
    type: 'options',
    default: 'responseIsEmpty',
    options: choices({
      responseIsEmpty: 'A reply is empty',
      receiveSpecificStatusCodes: 'A reply has a listed status',
      other: 'An expression is true',
    }),
  },
  ...shownWhen({ paginationCompleteWhen: ['receiveSpecificStatusCodes'] }, [
    {
      name: 'statusCodesWhenComplete',
      displayName: 'Status codes',
      description: 'Separated by commas.',
      type: 'string',
      default: '',
    },
  ]),
  ...shownWhen({ paginationCompleteWhen: ['other'] }, [deferred('completeExpression', 'Expression')]),
  { ...flag('limitPagesFetched', 'Limit the pages'), noDataExpression: true },
  ...shownWhen({ limitPagesFetched: [true] }, [
    { name: 'maxRequests', displayName: 'Most pages for an item', type: 'number', default: 100 },
  ]),
  { name: 'requestInterval', displayName: 'Pause between pages (ms)', type: 'number', default: 0 },
];

const response: Property[] = [
  flag('fullResponse', 'Include the status and headers'),
  flag('neverError', 'Treat any status as success'),
  {
    name: 'responseFormat',
    displayName: 'Read the reply as',
    type: 'options',
    default: 'autodetect',
    options: choices({ autodetect: 'Its media type says', json: 'JSON', text: 'Text', file: 'A file' }),
  },
  ...shownWhen({ responseFormat: ['text', 'file'] }, [
    { name: 'outputPropertyName', displayName: 'Put it under', type: 'string', default: 'data', required: true },
  ]),
];

const redirect: Property[] = [
  ...shownWhen({ '@version': [3] }, [flag('followRedirects', 'Follow redirects')]),
  flag('followRedirects', 'Follow redirects', true),
  ...shownWhen({ followRedirects: [true] }, [
    { name: 'maxRedirects', displayName: 'Most redirects', type: 'number', default: 21 },
  ]),
];

/** The members of `options` from version 3. */
export const optionProperties: Property[] = [
  section('response', 'Reply', 'response', response),
  section('pagination', 'Pagination', 'pagination', pagination),
  section('redirect', 'Redirects', 'redirect', redirect),
  section('batching', 'Batching', 'batch', [
    {
      name: 'batchSize',
      displayName: 'Items in a batch',
      description: '-1 turns batching off.',
      type: 'number',
      default: 50,
    },
    { name: 'batchInterval', displayName: 'Pause between batches (ms)', type: 'number', default: 1000 },
  ]),
  {
    name: 'queryParameterArrays',
    displayName: 'Arrays in the query',
    type: 'options',
    default: 'brackets',
    options: choices({ indices: 'a[0]=1&a[1]=2', brackets: 'a[]=1&a[]=2', repeat: 'a=1&a=2' }),
  },
  flag('lowercaseHeaders', 'Send header names in lower case', true),
  flag('allowUnauthorizedCerts', 'Accept any TLS certificate'),
  ...connectionOptions,
];
