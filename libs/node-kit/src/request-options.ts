import type { Property } from './description.ts';
import type { Outside } from './outside.ts';
import { collection, flag, number, section, text } from './properties.ts';

export interface RequestOptions {
  batching?: { batch?: { batchSize: number; batchInterval: number } };
  allowUnauthorizedCerts?: boolean;
  proxy?: string;
  timeout?: number;
}

/** Add it to a node's properties, and `actOnItems` obeys it. */
export const requestOptions: Property = collection('requestOptions', 'Request options', [
  section('batching', 'Batching', 'batch', [
    number('batchSize', 'Items in a batch', 50),
    number('batchInterval', 'Pause between batches, in ms', 1000),
  ]),
  flag('allowUnauthorizedCerts', 'Accept a certificate that does not verify'),
  text('proxy', 'Proxy URL'),
  number('timeout', 'Timeout, in ms', 10_000),
]);

export function withRequestOptions(outside: Outside, options: RequestOptions | undefined): Outside {
  if (!options) return outside;
  const { allowUnauthorizedCerts, proxy, timeout } = options;
  return {
    credential: (type) => outside.credential(type),
    withClient: (credential, use) => outside.withClient(credential, use),
    http: (request) =>
      outside.http({ allowUnauthorizedCerts, proxy: proxy || undefined, timeoutMs: timeout || undefined, ...request }),
  };
}

/** Batches go by the items' places in the input, so that they are the same across runs and retries. */
export function pauseBetween(last: number, next: number, batching: RequestOptions['batching']): number {
  if (!batching?.batch || batching.batch.batchSize < 0) return 0;
  const size = Math.max(1, batching.batch.batchSize);
  return Math.floor(last / size) === Math.floor(next / size) ? 0 : batching.batch.batchInterval;
}
