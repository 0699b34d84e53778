import { createPrivateKey, hash, sign } from 'node:crypto';
import {
  bearer,
  defineCredential,
  field,
  type HttpRequest,
  type HttpResponse,
  isSuccess,
  NodeError,
  queryText,
  refusalOf,
} from '@millrace/node-kit';
import { LRUCache } from 'lru-cache';

const SCOPE = 'https://www.googleapis.com/auth/';
export const SHEETS_SCOPE = `${SCOPE}spreadsheets ${SCOPE}drive.metadata.readonly`;
export const GMAIL_SCOPE = `${SCOPE}gmail.modify`;
const ASSERTION_SECONDS = 3600;
const EARLY_SECONDS = 60;

const addresses = {
  accessTokenUrl: field.text('Token URL', 'https://oauth2.googleapis.com/token'),
  baseUrl: { ...field.text('Address of the APIs'), description: "For a proxy or a test. Default: Google's own." },
};

function oauth2Credential(name: string, displayName: string, scope: string) {
  return defineCredential({
    name,
    displayName,
    fields: {
      clientId: field.required('Client id'),
      clientSecret: field.secret('Client secret', { required: true }),
      scope: field.text('Scopes', scope),
      authUrl: field.text('Authorization URL', 'https://accounts.google.com/o/oauth2/v2/auth'),
      ...addresses,
    },
    // Without these two, Google gives no refresh token.
    oauth2: (data) => ({ ...data, authQueryParameters: 'access_type=offline&prompt=consent', authentication: 'body' }),
  });
}

export const sheetsCredential = oauth2Credential('googleSheetsOAuth2Api', 'Google Sheets', SHEETS_SCOPE);
export const sheetsTriggerCredential = oauth2Credential(
  'googleSheetsTriggerOAuth2Api',
  'Google Sheets Trigger',
  SHEETS_SCOPE,
);
export const gmailCredential = oauth2Credential('gmailOAuth2', 'Gmail', GMAIL_SCOPE);

interface Token {
  access: string;
  seconds: number;
}

let tokens: LRUCache<string, Promise<Token>> | undefined;

/** RFC 7523: a signed statement of who asks, for whom and for what, in exchange for a token. */
async function mint(
  claims: { aud: string },
  privateKey: string,
  send: (request: HttpRequest) => Promise<HttpResponse>,
): Promise<Token> {
  const iat = Math.floor(Date.now() / 1000);
  const parts = [
    { alg: 'RS256', typ: 'JWT' },
    { ...claims, iat, exp: iat + ASSERTION_SECONDS },
  ];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const assertion = `${signed}.${sign('sha256', Buffer.from(signed), keyOf(privateKey)).toString('base64url')}`;
  const response = await send({
    method: 'POST',
    url: claims.aud,
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: queryText({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion }),
    followRedirects: false,
  });
  if (!isSuccess(response)) {
    throw refusalOf(response, {
      message: `Google refused the service account: ${response.body.toString('utf8', 0, 300)}`,
    });
  }
  const answer = JSON.parse(response.body.toString()) as { access_token: string; expires_in: number };
  return { access: answer.access_token, seconds: answer.expires_in };
}

/** A key that is pasted from the account's JSON file has its line breaks as `\n`. */
function keyOf(text: string): ReturnType<typeof createPrivateKey> {
  try {
    return createPrivateKey(text.replaceAll('\\n', '\n').replace(/^[\s"]+|[\s",]+$/g, ''));
  } catch {
    throw new NodeError("The service account's private key is not in PEM form");
  }
}

export const serviceAccountCredential = defineCredential({
  name: 'googleApi',
  displayName: 'Google service account',
  fields: {
    email: field.required("The account's address"),
    privateKey: field.secret('Private key', { required: true, multiline: true }),
    inpersonate: field.flag('Act for a user'),
    delegatedEmail: field.text("That user's address"),
    httpNode: { ...field.flag('For HTTP Request'), description: 'It works there whenever it has scopes.' },
    scopes: field.text('Scopes for HTTP Request'),
    region: { ...field.text('Region'), description: 'Sheets and Gmail have none.' },
    ...addresses,
  },
  async authenticate({ email, privateKey, inpersonate, delegatedEmail, scopes, accessTokenUrl }, request, send) {
    const scope =
      request.scope ??
      scopes
        .split(/[\s,]+/)
        .join(' ')
        .trim();
    if (!scope) throw new NodeError('The service account needs scopes to be used in HTTP Request');
    const claims = { iss: email.trim(), sub: (inpersonate && delegatedEmail) || undefined, scope, aud: accessTokenUrl };
    const key = hash('sha256', JSON.stringify([claims, privateKey]));
    const cache = (tokens ??= new LRUCache({ max: 1000 }));
    let minting = cache.get(key);
    if (!minting) {
      const started = (minting = mint(claims, privateKey, send));
      cache.set(key, started);
      started.then(
        ({ seconds }) => cache.set(key, started, { ttl: Math.max(seconds - EARLY_SECONDS || 0, 1) * 1000 }),
        () => cache.delete(key),
      );
    }
    return bearer((await minting).access);
  },
});
