import type { Pair } from '@millrace/node-kit';

export type ResponseFormat = 'autodetect' | 'json' | 'text' | 'file';
export type ArrayFormat = 'indices' | 'brackets' | 'repeat';

export interface BodyPair extends Pair {
  /** Set for a file in a multipart body. */
  inputDataFieldName?: string;
}

export interface PageParameter extends Pair {
  type: 'qs' | 'body' | 'headers';
}

/** `nextURL`, `completeExpression` and the values of `parameters` are deferred. */
export interface Pagination {
  paginationMode: 'off' | 'updateAParameterInEachRequest' | 'responseContainsNextURL';
  parameters?: { parameters?: PageParameter[] };
  nextURL?: unknown;
  paginationCompleteWhen?: 'responseIsEmpty' | 'receiveSpecificStatusCodes' | 'other';
  statusCodesWhenComplete?: string;
  completeExpression?: unknown;
  maxRequests?: number;
  requestInterval?: number;
}

export interface ResponseOptions {
  responseFormat?: ResponseFormat;
  outputPropertyName?: string;
  fullResponse?: boolean;
  neverError?: boolean;
  /** Only versions 1 and 2 can leave an array in one item. */
  keepArray?: boolean;
}

/** Those of versions 3 and later. A parameter is unset when a switch or a choice above it hides it. */
export interface Parameters {
  method: string;
  url: string;
  genericAuthType?: string;
  nodeCredentialType?: string;
  provideSslCertificates?: boolean;
  queryParameters?: { parameters?: Pair[] };
  jsonQuery?: unknown;
  headerParameters?: { parameters?: Pair[] };
  jsonHeaders?: unknown;
  contentType?: 'json' | 'form-urlencoded' | 'multipart-form-data' | 'binaryData' | 'raw';
  specifyBody?: 'keypair' | 'json' | 'string';
  bodyParameters?: { parameters?: BodyPair[] };
  jsonBody?: unknown;
  body?: unknown;
  rawContentType?: string;
  inputDataFieldName?: string;
  options: {
    allowUnauthorizedCerts?: boolean;
    batching?: { batch?: { batchSize: number; batchInterval: number } };
    idempotencyHeader?: string;
    lowercaseHeaders?: boolean;
    pagination?: { pagination?: Pagination };
    proxy?: string;
    queryParameterArrays?: ArrayFormat;
    redirect?: { redirect?: { followRedirects: boolean; maxRedirects?: number } };
    response?: { response?: ResponseOptions };
    sendCredentialsOnCrossOriginRedirect?: boolean;
    timeout?: number;
  };
}
