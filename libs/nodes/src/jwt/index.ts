import {
  choice,
  collection,
  decodeJwt,
  flag,
  isObject,
  jsonParameter,
  type JsonObject,
  type Made,
  mapItems,
  NodeError,
  type NodeType,
  number,
  parseJson,
  requiredText,
  checkJwt,
  selector,
  shownWhen,
  signJwt,
  text,
  JWT_ALGORITHMS,
} from '@millrace/node-kit';

interface Claims {
  audience?: string;
  issuer?: string;
  jwtid?: string;
  subject?: string;
  expiresIn?: number;
  notBefore?: number;
}

interface JwtParameters {
  operation: 'sign' | 'verify' | 'decode';
  claims?: Claims;
  claimsJson?: unknown;
  token: string;
  options: {
    algorithm?: string;
    kid?: string;
    complete?: boolean;
    ignoreExpiration?: boolean;
    ignoreNotBefore?: boolean;
    clockTolerance?: number;
  };
}

export const jwt: NodeType<JwtParameters> = {
  description: {
    name: 'n8n-nodes-base.jwt',
    displayName: 'JWT',
    description: 'Signs, verifies or decodes a JSON Web Token.',
    version: [1],
    properties: [
      selector('operation', 'Operation', { sign: 'Sign', verify: 'Verify', decode: 'Decode' }),
      ...shownWhen({ operation: ['sign'] }, [
        { ...flag('useJson', 'Give the Claims as JSON'), noDataExpression: true },
      ]),
      ...shownWhen({ useJson: [true] }, [{ name: 'claimsJson', displayName: 'Claims', type: 'json', default: '{}' }]),
      ...shownWhen({ useJson: [false] }, [
        collection('claims', 'Claims', [
          text('audience', 'Audience'),
          text('issuer', 'Issuer'),
          text('jwtid', 'Id'),
          text('subject', 'Subject'),
          number('expiresIn', 'Expires After (s)', 3600),
          number('notBefore', 'Valid After (s)'),
        ]),
      ]),
      ...shownWhen({ operation: ['verify', 'decode'] }, [requiredText('token', 'Token')]),
      collection('options', 'Options', [
        choice('algorithm', "Algorithm, in Place of the Credential's", JWT_ALGORITHMS),
        text('kid', 'Key Id'),
        flag('complete', 'Also Give the Header and Signature'),
        flag('ignoreExpiration', 'Accept an Expired Token'),
        flag('ignoreNotBefore', 'Accept a Token That Is Not Yet Valid'),
        number('clockTolerance', 'Clock Tolerance (s)'),
      ]),
    ],
  },
  traits: ({ operation }) => ({ credentials: operation === 'decode' ? [] : ['jwtAuth'] }),
  run: (context) =>
    mapItems(context, async (_item, parameters): Promise<Made> => {
      const { operation, token, options } = parameters;
      if (operation !== 'decode') {
        const credential = {
          ...(await context.credential('jwtAuth')),
          ...(options.algorithm && { algorithm: options.algorithm }),
        };
        if (operation === 'sign')
          return { json: { token: await signJwt(claimsOf(parameters), credential, options.kid) } };
        await checkJwt(token, credential, options);
      }
      const parts = decodeJwt(token);
      return { json: options.complete ? parts : { payload: parts.payload } };
    }),
};

function claimsOf({ claims, claimsJson }: JwtParameters): JsonObject {
  if (!claims) {
    const given = jsonParameter(claimsJson, 'claimsJson', parseJson);
    if (isObject(given)) return given;
    throw new NodeError('The claims must be a JSON object', { parameter: 'claimsJson' });
  }
  const { audience: aud, issuer: iss, jwtid: jti, subject: sub, expiresIn, notBefore } = claims;
  const inSeconds = (seconds?: number): number | undefined =>
    seconds === undefined ? undefined : Math.floor(Date.now() / 1000) + seconds;
  const all = Object.entries({ aud, iss, jti, sub, exp: inSeconds(expiresIn), nbf: inSeconds(notBefore) });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined)) as JsonObject;
}
