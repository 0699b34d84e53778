import {
  type ApiCall,
  callApi,
  type Fault,
  type HttpHead,
  isObject,
  type JsonObject,
  type Outside,
  selector,
  toText,
} from '@millrace/node-kit';

/** Quotas are counted by the minute, and a refusal seldom says how long to wait. */
const QUOTA_PAUSE_MS = 10_000;

export type Authentication = 'oAuth2' | 'serviceAccount';

export const authentication = selector('authentication', 'Authentication', {
  oAuth2: 'OAuth2',
  serviceAccount: 'Service account',
});

export function credentialTypeOf(given: string, oauth2: { name: string }): string {
  return given === 'serviceAccount' ? 'googleApi' : oauth2.name;
}

function faultOf({ error }: JsonObject, { status }: HttpHead): Fault | undefined {
  if (!isObject(error)) return undefined;
  const isOverQuota = status === 429 || /rateLimitExceeded/i.test(toText(error.errors));
  return { message: toText(error.message), retryAfterMs: isOverQuota ? QUOTA_PAUSE_MS : undefined };
}

/** Google's APIs, with one credential. */
export class Google {
  constructor(
    private readonly outside: Outside,
    private readonly credentialType: string,
    private readonly scope: string,
  ) {}

  /** `service` is the first label of the API's host. */
  async call<T = JsonObject>(method: string, service: string, path: string, more?: Partial<ApiCall>): Promise<T> {
    const { outside, credentialType, scope } = this;
    const base = (await outside.credential(credentialType)).baseUrl as string;
    const url = (base.replace(/\/+$/, '') || `https://${service}.googleapis.com`) + path;
    return callApi<T>(outside, { method, url, credentialType, scope, ...more }, faultOf);
  }
}
