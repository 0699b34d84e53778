import {
  type CredentialDefinition,
  headersFrom,
  isObject,
  type JsonObject,
  JWT_ALGORITHMS,
  type Pair,
  pairsOf,
} from '@millrace/node-kit';
import { z } from 'zod';
import { services } from './services.ts';
import { webhookSignature } from './webhook-signature.ts';

export interface CredentialType {
  name: string;
  displayName: string;
  /** Refuses unknown keys. It fills in nothing, so data may be stored as it was given. */
  schema: z.ZodObject;
  /** Set when a node has brought it along. */
  definition?: CredentialDefinition;
}

const BAD_HEADER =
  'A header name has no spaces or colons, and its value has no line breaks and only Latin-1 characters';

function canBeSent(pairs: Pair[]): boolean {
  try {
    headersFrom(pairs);
    return true;
  } catch {
    return false;
  }
}

const section = z.record(z.string(), z.unknown()).optional();
const customAuth = z.strictObject({ headers: section, qs: section, body: section });

export type CustomAuth = Partial<Record<'headers' | 'qs' | 'body', JsonObject>>;

/** The parser's own message would quote the secret, so only the verdict is kept. */
function isCustomAuth(text: string): boolean {
  try {
    return canBeSent(pairsOf(customAuth.parse(JSON.parse(text)).headers ?? {}));
  } catch {
    return false;
  }
}

function isObjectText(text: string): boolean {
  try {
    return isObject(JSON.parse(text || '{}'));
  } catch {
    return false;
  }
}

const httpUrl = z.url({ protocol: /^https?$/ });
const name = z.string().min(1);
const text = z.string();
const token = name.refine((value) => canBeSent([{ name: 'authorization', value }]), BAD_HEADER);
const login = z.strictObject({ user: text, password: text.optional() });
const header = z.strictObject({ name, value: text }).refine((pair) => canBeSent([pair]), BAD_HEADER);

const schemas = {
  httpBasicAuth: login,
  httpDigestAuth: login,
  httpBearerAuth: z.strictObject({ token }),
  httpHeaderAuth: header,
  httpMultipleHeadersAuth: z.strictObject({ headers: z.strictObject({ values: z.array(header) }) }),
  httpQueryAuth: z.strictObject({ name, value: text }),
  httpCustomAuth: z.strictObject({
    json: text.refine(isCustomAuth, 'Expected the JSON text of an object with any of "headers", "qs" and "body"'),
  }),
  httpSslAuth: z.strictObject({ ca: text, cert: text, key: text, passphrase: text }).partial(),
  oAuth2Api: z
    .strictObject({
      grantType: z.enum(['authorizationCode', 'clientCredentials', 'pkce']).optional(),
      authUrl: z.union([httpUrl, z.literal('')]).optional(),
      authQueryParameters: text.optional(),
      accessTokenUrl: httpUrl,
      clientId: name,
      clientSecret: text.optional(),
      scope: text.optional(),
      authentication: z.enum(['header', 'body']).optional(),
      tokenExpiredStatusCode: z.int().optional(),
      ignoreSSLIssues: z.boolean().optional(),
      sendAdditionalBodyProperties: z.boolean().optional(),
      additionalBodyProperties: text.refine(isObjectText, 'Expected the JSON text of an object').optional(),
      oauthTokenData: z.looseObject({ access_token: token, refresh_token: text.optional() }).optional(),
      // Accepted only while it asks for nothing.
      serverUrl: z.literal('').optional(),
    })
    .refine(({ grantType, authUrl }) => grantType === 'clientCredentials' || authUrl, 'This grant needs an authUrl')
    .refine(
      ({ grantType, sendAdditionalBodyProperties }) =>
        grantType === 'clientCredentials' || !sendAdditionalBodyProperties,
      'Only the grant clientCredentials takes additionalBodyProperties',
    ),
  webhookSignature,
  crypto: z.strictObject({ hmacSecret: text, signPrivateKey: text }).partial(),
  jwtAuth: z
    .strictObject({
      keyType: z.enum(['passphrase', 'pemKey']),
      secret: text,
      privateKey: text,
      publicKey: text,
      algorithm: z.enum(JWT_ALGORITHMS),
    })
    .partial()
    .refine(
      ({ keyType, secret, privateKey, publicKey }) => (keyType === 'pemKey' ? privateKey || publicKey : secret),
      'A passphrase needs a secret, and a pemKey needs a privateKey or a publicKey',
    )
    .refine(
      ({ keyType, algorithm = 'HS256' }) => (keyType === 'pemKey') !== algorithm.startsWith('HS'),
      'The HS algorithms go with a passphrase, and all others with a pemKey',
    ),
};

export type TypeName = keyof typeof schemas;
export type DataOf<Name extends TypeName> = z.infer<(typeof schemas)[Name]>;

const displayNames: Record<TypeName, string> = {
  httpBasicAuth: 'Basic authentication',
  httpDigestAuth: 'Digest authentication',
  httpBearerAuth: 'Bearer token',
  httpHeaderAuth: 'Header',
  httpMultipleHeadersAuth: 'Several headers',
  httpQueryAuth: 'Query parameter',
  httpCustomAuth: 'Custom headers, query and body',
  httpSslAuth: 'TLS certificates',
  oAuth2Api: 'OAuth2',
  webhookSignature: 'Webhook signature',
  crypto: 'Keys of the Crypto node',
  jwtAuth: 'JSON Web Token',
};

const genericTypes = Object.entries(schemas).map(([name, schema]) => ({
  name,
  displayName: displayNames[name as TypeName],
  schema,
}));

const serviceTypes = Array.from(services, ([name, { displayName, field, headers = {}, others = [] }]) => {
  const optional = [...Object.keys(headers), ...others].map((other) => [other, text.optional()] as const);
  return { name, displayName, schema: z.strictObject({ [field]: token, ...Object.fromEntries(optional) }) };
});

export const credentialTypes: ReadonlyMap<string, CredentialType> = new Map(
  [...genericTypes, ...serviceTypes].map((type) => [type.name, type]),
);
