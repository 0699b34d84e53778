// What a guest may ask of `node:crypto`. The child carries it out, and keeps the objects that it makes.

export const CRYPTO_FUNCTIONS = `createHash createHmac hash createCipheriv createDecipheriv createSign createVerify sign
  verify createSecretKey createPublicKey createPrivateKey publicEncrypt privateDecrypt randomBytes randomInt randomUUID
  timingSafeEqual pbkdf2Sync scryptSync hkdfSync getHashes getCiphers`.split(/\s+/);

export const CRYPTO_METHODS =
  'update digest copy final setAAD setAuthTag getAuthTag setAutoPadding sign verify export'.split(' ');

/** Stands for a hash, cipher, signer or key in the child. */
export interface CryptoHandle {
  handle: number;
}

export type CryptoCall = (name: string, args: unknown[], on?: number) => { value: unknown } | CryptoHandle;
