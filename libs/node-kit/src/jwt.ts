import { createPrivateKey, createPublicKey, createSecretKey, type KeyObject } from 'node:crypto';
import { isObject, type Json, type JsonObject, messageOf, NodeError, parseJson } from '@millrace/workflow';
import { onFirstUse } from './on-first-use.ts';

const jose = onFirstUse(() => import('jose'));

/** The data of a `jwtAuth` credential. */
type JwtCredential = Partial<Record<'keyType' | 'secret' | 'privateKey' | 'publicKey' | 'algorithm', string>>;

export const JWT_ALGORITHMS = ['HS', 'RS', 'ES', 'PS'].flatMap((family) =>
  [256, 384, 512].map((bits) => `${family}${bits}`),
);

const DEFAULT_ALGORITHM = 'HS256';

function keyOf(credential: JwtCredential, half: 'privateKey' | 'publicKey'): KeyObject {
  const field = credential.keyType === 'pemKey' ? half : 'secret';
  const text = credential[field];
  if (!text) throw new NodeError(`The JWT credential has no ${field}`);
  try {
    if (field === 'secret') return createSecretKey(text, 'utf8');
    return field === 'privateKey' ? createPrivateKey(text) : createPublicKey(text);
  } catch (error) {
    throw new NodeError(`The ${field} of the JWT credential is not a key in PEM form`, {
      description: messageOf(error),
    });
  }
}

/** Adds the time of issue, unless the claims have one. */
export async function signJwt(claims: JsonObject, credential: JwtCredential, kid?: string): Promise<string> {
  const { SignJWT } = await jose();
  return new SignJWT({ ...claims, iat: (claims.iat as number | undefined) ?? Math.floor(Date.now() / 1000) })
    .setProtectedHeader({ alg: credential.algorithm ?? DEFAULT_ALGORITHM, typ: 'JWT', ...(kid && { kid }) })
    .sign(keyOf(credential, 'privateKey'));
}

export interface Leniency {
  ignoreExpiration?: boolean;
  ignoreNotBefore?: boolean;
  /** In seconds. */
  clockTolerance?: number;
}

/** The fault is the token's, not the credential's. */
class BadToken extends NodeError {}

/** Checks nothing but the form. */
export function decodeJwt(token: string): { header: JsonObject; payload: JsonObject; signature: string } {
  const parts = token.split('.');
  const [header, payload] = parts.slice(0, 2).map(decodePart);
  if (parts.length === 3 && isObject(header) && isObject(payload)) return { header, payload, signature: parts[2]! };
  throw new BadToken('The token is not a JSON Web Token');
}

function decodePart(part: string): Json | undefined {
  try {
    return parseJson(Buffer.from(part, 'base64url').toString());
  } catch {
    return undefined;
  }
}

/** The claims of a token that is in date and signed with the credential's key and algorithm. Throws for any other. */
export async function checkJwt(token: string, credential: JwtCredential, leniency: Leniency = {}): Promise<JsonObject> {
  const { compactVerify, errors } = await jose();
  const algorithms = [credential.algorithm ?? DEFAULT_ALGORITHM];
  await compactVerify(token, keyOf(credential, 'publicKey'), { algorithms }).catch((error: unknown) => {
    throw error instanceof errors.JOSEError ? new BadToken(`The token is not valid: ${error.message}`) : error;
  });
  const { payload } = decodeJwt(token);
  const { exp = Infinity, nbf = -Infinity } = payload;
  const { ignoreExpiration, ignoreNotBefore, clockTolerance = 0 } = leniency;
  const now = Date.now() / 1000;
  if (typeof exp !== 'number' || typeof nbf !== 'number') throw new BadToken("The token's times are not numbers");
  if (!ignoreExpiration && exp + clockTolerance <= now) throw new BadToken('The token has expired');
  if (!ignoreNotBefore && nbf - clockTolerance > now) throw new BadToken('The token is not yet valid');
  return payload;
}

/** As `checkJwt`, but gives nothing for a bad token. */
export function verifyJwt(token: string, credential: JwtCredential): Promise<JsonObject | undefined> {
  return checkJwt(token, credential).catch((error: unknown) => {
    if (error instanceof BadToken) return undefined;
    throw error;
  });
}
