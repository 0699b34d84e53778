import { argon2, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';

/** OWASP's minimum for Argon2id. Memory is in KiB. */
const COST = { memory: 19_456, passes: 2, parallelism: 1 };
const TAG_BYTES = 32;

export const newPassword = z.string().min(12).max(256);

/** It holds its own cost, so that the cost can be raised for new passwords. */
export interface PasswordHash extends Record<keyof typeof COST, number> {
  salt: string;
  tag: string;
}

function derive(password: string, { salt, memory, passes, parallelism }: Omit<PasswordHash, 'tag'>): Promise<Buffer> {
  return promisify(argon2)('argon2id', {
    message: password.normalize('NFKC'),
    nonce: salt,
    tagLength: TAG_BYTES,
    memory,
    passes,
    parallelism,
  });
}

export async function hashPassword(password: string): Promise<PasswordHash> {
  const recipe = { ...COST, salt: randomBytes(16).toString('base64url') };
  return { ...recipe, tag: (await derive(password, recipe)).toString('base64url') };
}

/** Takes as long for a user who does not exist. */
export async function isPassword(password: string, hash: PasswordHash | undefined): Promise<boolean> {
  const tag = await derive(password, hash ?? { ...COST, salt: 'no such user' });
  return hash !== undefined && timingSafeEqual(tag, Buffer.from(hash.tag, 'base64url'));
}
