import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes, timingSafeEqual } from 'node:crypto';
import { type JsonObject, NodeError } from '@millrace/node-kit';

// Sealed data is `v1.<nonce>.<ciphertext>.<tag>`, each part in base64url.
const FORMAT = 'v1';
const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function deriveKey(encryptionKey: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', encryptionKey, 'millrace', purpose, 32));
}

function signatureOf(key: Buffer, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64url');
}

/** Seals credentials and signs URLs, each with a key of its own that is derived from the instance's. */
export class Cipher {
  /** The current key's come first. */
  readonly #sealingKeys: Buffer[];
  readonly #signingKeys: Buffer[];

  /** `otherKeys` only open and verify, which lets a key be rotated while the cluster runs. */
  constructor(encryptionKey: string, otherKeys: string[] = []) {
    if (encryptionKey === '') throw new Error('MILLRACE_ENCRYPTION_KEY is empty');
    this.#sealingKeys = [encryptionKey, ...otherKeys].map((key) => deriveKey(key, 'credentials'));
    this.#signingKeys = [encryptionKey, ...otherKeys].map((key) => deriveKey(key, 'signatures'));
  }

  /** The result opens only under the same id, so it cannot be moved to another credential in the database. */
  encrypt(data: JsonObject, credentialId: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, this.#sealingKeys[0]!, nonce).setAAD(Buffer.from(credentialId));
    const ciphertext = Buffer.concat([cipher.update(JSON.stringify(data)), cipher.final()]);
    return [FORMAT, ...[nonce, ciphertext, cipher.getAuthTag()].map((part) => part.toString('base64url'))].join('.');
  }

  decrypt(sealed: string, credentialId: string): JsonObject {
    const [format, ...parts] = sealed.split('.');
    if (format !== FORMAT) {
      throw new NodeError(
        `The credential ${credentialId} is stored in a format that this version of Millrace cannot read`,
      );
    }
    const [nonce, ciphertext, tag] = parts.map((part) => Buffer.from(part, 'base64url'));
    for (const key of this.#sealingKeys) {
      try {
        const decipher = createDecipheriv(ALGORITHM, key, nonce!, { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(credentialId)).setAuthTag(tag!);
        return JSON.parse(Buffer.concat([decipher.update(ciphertext!), decipher.final()]).toString()) as JsonObject;
      } catch {
        // It is another key's.
      }
    }
    throw new NodeError(
      `The credential ${credentialId} cannot be decrypted: MILLRACE_ENCRYPTION_KEY is not the key that it was saved with, or its data is damaged`,
    );
  }

  /** The signature is safe in a URL. */
  sign(text: string): string {
    return signatureOf(this.#signingKeys[0]!, text);
  }

  verify(text: string, signature: string): boolean {
    const given = Buffer.from(signature);
    return this.#signingKeys.some((key) => {
      const expected = Buffer.from(signatureOf(key, text));
      return given.length === expected.length && timingSafeEqual(given, expected);
    });
  }
}
