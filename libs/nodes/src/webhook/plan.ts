import {
  AddressList,
  type Answer,
  checkStatus,
  contentOf,
  headersFrom,
  type LastNodeAnswer,
  NodeError,
  workflowReply,
} from '@millrace/node-kit';
import type { RequestParameters } from './description.ts';
import { type IdempotencyOf, idempotencyOf } from './idempotency.ts';

/** All that follows from the parameters alone. It is worked out once, and shared by every request. */
export interface Plan {
  methods: string[];
  answer: Answer;
  /** The node's own headers, when another node gives the answer. */
  headers?: Record<string, string>;
  /** Unset when all are allowed. */
  addresses?: AddressList;
  /** Empty when all are allowed. */
  origins: string[];
  idempotency: IdempotencyOf;
}

const STARTED = { message: 'Workflow was started' };

const plans = new WeakMap<RequestParameters, Plan>();

/** Throws `NodeError` for parameters that cannot work. */
export function planOf(parameters: RequestParameters): Plan {
  let plan = plans.get(parameters);
  if (!plan) {
    const { responseMode, options } = parameters;
    const headers = headersFrom(options.responseHeaders?.entries ?? []);
    const origins = listed(options.allowedOrigins);
    const unsendable = origins.find((origin) => /[^!-~]/.test(origin));
    if (unsendable)
      throw new NodeError(`"${unsendable}" in allowedOrigins is not an origin such as https://example.com`);
    plan = {
      methods: methodsOf(parameters),
      answer: answerOf(parameters, headers),
      headers: responseMode === 'responseNode' && Object.keys(headers).length > 0 ? headers : undefined,
      addresses: addressesOf(listed(options.ipWhitelist)),
      origins: origins.includes('*') ? [] : origins,
      idempotency: idempotencyOf(options),
    };
    plans.set(parameters, plan);
  }
  return plan;
}

export function methodsOf({ httpMethod }: RequestParameters): string[] {
  return [httpMethod].flat();
}

function listed(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function addressesOf(entries: string[]): AddressList | undefined {
  if (entries.length === 0) return undefined;
  const addresses = new AddressList();
  for (const entry of entries) {
    if (!addresses.add(entry)) throw new NodeError(`"${entry}" in ipWhitelist is not an IP address or range`);
  }
  return addresses;
}

function statusOf({ responseCode = 200, options }: RequestParameters): number {
  const chosen = options.responseCode?.values;
  const code = chosen?.responseCode === 'customCode' ? chosen.customCode : chosen?.responseCode;
  return checkStatus(Number(code ?? responseCode));
}

function answerOf(parameters: RequestParameters, headers: Record<string, string>): Answer {
  const { responseMode, options } = parameters;
  switch (responseMode) {
    case 'responseNode':
      return { by: 'responder' };
    case 'lastNode':
      return lastNodeAnswerOf(parameters, headers);
    case 'onReceived': {
      const content = options.noResponseBody ? undefined : contentOf(options.responseData || STARTED);
      return { by: 'gateway', reply: workflowReply(statusOf(parameters), headers, content) };
    }
  }
}

function lastNodeAnswerOf(parameters: RequestParameters, headers: Record<string, string>): LastNodeAnswer {
  const { responseData: data = 'firstEntryJson', responseBinaryPropertyName, options } = parameters;
  const status = statusOf(parameters);
  const property = data === 'firstEntryBinary' ? responseBinaryPropertyName : options.responsePropertyName;
  const contentType = headersFrom([{ name: 'content-type', value: options.responseContentType }])['content-type'];
  return {
    by: 'lastNode',
    ...(status !== 200 && { status }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(data !== 'firstEntryJson' && { data }),
    ...(property && { property }),
    ...(contentType && { contentType }),
  };
}
