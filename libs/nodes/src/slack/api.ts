import {
  allPages,
  bearer,
  callApi,
  type Choice,
  defineCredential,
  type Fault,
  field,
  isObject,
  type JsonObject,
  type Locator,
  type Outside,
  queryText,
  readField,
  toText,
} from '@millrace/node-kit';

const PAGE_SIZE = 200;
const USER_SCOPES =
  'channels:read,channels:write,channels:history,groups:read,groups:history,im:read,mpim:read,chat:write,files:read,files:write,reactions:write,users:read';
const baseUrl = field.text('Address of the API', 'https://slack.com');

export const slackCredential = defineCredential({
  name: 'slackApi',
  displayName: 'Slack',
  fields: {
    accessToken: field.secret('Access token', { required: true }),
    signatureSecret: field.secret('Signing secret', { description: 'Slack Trigger needs it.' }),
    baseUrl,
  },
  authenticate: ({ accessToken }) => bearer(accessToken),
  test: (outside: Outside): Promise<unknown> => new Slack(outside).call('auth.test'),
});

export const slackOAuth2Credential = defineCredential({
  name: 'slackOAuth2Api',
  displayName: 'Slack OAuth2',
  fields: {
    clientId: field.required('Client id'),
    clientSecret: field.secret('Client secret', { required: true }),
    userScope: field.text("Scopes of the user's token", USER_SCOPES),
    baseUrl,
  },
  oauth2: ({ clientId, clientSecret, userScope, baseUrl }) => ({
    clientId,
    clientSecret,
    authUrl: `${baseUrl}/oauth/v2/authorize`,
    accessTokenUrl: `${baseUrl}/api/oauth.v2.access`,
    authQueryParameters: queryText({ user_scope: userScope }),
    tokensAt: 'authed_user',
  }),
  test: (outside: Outside): Promise<unknown> => new Slack(outside, 'oAuth2').call('auth.test'),
});

export function credentialTypeOf(authentication?: string): string {
  return authentication === 'oAuth2' ? 'slackOAuth2Api' : 'slackApi';
}

function faultOf({ ok, error, needed, response_metadata: metadata }: JsonObject): Fault | undefined {
  if (ok !== false) return undefined;
  const notes = [
    needed && `The token needs the scope ${toText(needed)}.`,
    isObject(metadata) && metadata.messages,
  ].flat();
  return {
    message: `Slack refused the call: ${toText(error)}`,
    description: notes.filter(Boolean).map(toText).join(' ') || undefined,
  };
}

/** The id in a locator. Slack takes a name only where a message is posted. */
export function idOf({ mode, value }: Locator): string {
  if (mode === 'username') return `@${value.replace(/^@/, '')}`;
  return mode === 'url' ? (/\/([CDG][A-Z\d]{2,})(?:[/?#]|$)/.exec(value)?.[1] ?? value) : value.trim();
}

/** The Web API, with one credential. */
export class Slack {
  readonly credentialType: string;

  constructor(
    readonly outside: Outside,
    authentication?: string,
  ) {
    this.credentialType = credentialTypeOf(authentication);
  }

  /** Every method takes a form, in which a structure is JSON text. */
  async call(method: string, fields: Record<string, unknown> = {}): Promise<JsonObject> {
    const { outside, credentialType } = this;
    const url = `${(await outside.credential(credentialType)).baseUrl as string}/api/${method}`;
    const body = queryText(Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, toText(value)])));
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return callApi(outside, { method: 'POST', url, headers, body, credentialType }, faultOf);
  }

  list(method: string, key: string, fields: Record<string, unknown>, limit?: number): Promise<JsonObject[]> {
    return allPages(async (cursor) => {
      const page = await this.call(method, { ...fields, cursor, limit: Math.min(limit ?? PAGE_SIZE, PAGE_SIZE) });
      return { entries: page[key] as JsonObject[], next: toText(readField(page, 'response_metadata.next_cursor')) };
    }, limit);
  }

  async choices(method: string, key: string, fields: Record<string, unknown> = {}): Promise<Choice[]> {
    return (await this.list(method, key, fields)).map(({ id, name }) => ({ name: toText(name), value: toText(id) }));
  }

  channels(): Promise<Choice[]> {
    return this.choices('conversations.list', 'channels', {
      types: 'public_channel,private_channel',
      exclude_archived: true,
    });
  }
}
