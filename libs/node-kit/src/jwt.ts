import { createPrivateKey, createPublicKey, createSecretKey, type KeyObject } from 'node:crypto';
import { type JsonObject, messageOf, NodeError } from '@millrace/workflow';

/** The data of a `jwtAuth` credential. */
type JwtCredential = Partial<Record<'keyType' | 'secret' | 'privateKey' | 'publicKey' | 'algorithm', string>>;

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
export async function signJwt(claims: JsonObject, credential: JwtCredential): Promise<string> {
  const { SignJWT } = await import('jose');
  return new SignJWT({ iat: Math.floor(Date.now() / 1000), ...claims })
    .setProtectedHeader({ alg: credential.algorithm ?? DEFAULT_ALGORITHM, typ: 'JWT' })
    .sign(keyOf(credential, 'privateKey'));
}

/** The claims of a token that is in date and signed with the credential's key and algorithm; else nothing. */
export async function verifyJwt(token: string, credential: JwtCredential): Promise<JsonObject | undefined> {
  const { errors, jwtVerify } = await import('jose');
  const algorithms = [credential.algorithm ?? DEFAULT_ALGORITHM];
  try {
    return (await jwtVerify<JsonObject>(token, keyOf(credential, 'publicKey'), { algorithms })).payload;
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}
