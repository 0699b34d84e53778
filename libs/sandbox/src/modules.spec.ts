import crypto from 'node:crypto';
import { afterAll, expect, test } from '@jest/globals';
import { buildForTests, jsonOf, scopeOf } from './testing.ts';

const built = await buildForTests();
const sandbox = built.open({ modules: ['crypto', 'luxon'] });
afterAll(() => built.remove());

const keys = crypto.generateKeyPairSync('rsa', {
  modulusLength: 2048,
  publicKeyEncoding: { type: 'spki', format: 'pem' },
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
});

async function valueOf(body) {
  const source = `const crypto = require('node:crypto'); return { v: await (async () => { ${body} })() }`;
  return (await jsonOf(sandbox, source, { scope: scopeOf([keys]) }))[0].v;
}

test('only what the operator lists can be required', async () => {
  await expect(jsonOf(built.open(), `require('crypto')`)).rejects.toThrow(/"crypto".*MILLRACE_CODE_MODULES/);
  await expect(valueOf(`require('fs')`)).rejects.toThrow('"fs" cannot be loaded');
  expect(await valueOf(`return require('luxon').DateTime === DateTime`)).toBe(true);
});

test.each([
  `return crypto.createHash('sha256').update('a').update(Buffer.from('xbc').subarray(1)).digest('base64url')`,
  `return crypto.createHmac('sha1', crypto.createSecretKey(Buffer.from('k'))).update('é').digest().toString('hex')`,
  `return [crypto.randomBytes(5).length, crypto.randomUUID().length, crypto.randomInt(7, 8)]`,
  `return ['a', 'b'].map((text) => crypto.timingSafeEqual(Buffer.from('a'), Buffer.from(text)))`,
  `return [crypto.pbkdf2Sync('p', 's', 10, 8, 'sha1'), crypto.scryptSync('p', 's', 8)].map((key) => key.toString('hex'))`,
  `return new Promise((done) => crypto.pbkdf2('p', 's', 10, 8, 'sha1', (error, key) => done(key.toString('hex'))))`,
  `const [key, iv] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
   const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
   const secret = cipher.update('hello', 'utf8', 'hex') + cipher.final('hex');
   const decipher = crypto.createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
   return [secret, decipher.update(secret, 'hex', 'utf8') + decipher.final('utf8')]`,
  `const signer = crypto.createSign('RSA-SHA256');
   signer.write('a');
   signer.end();
   const signature = signer.sign($json.privateKey, 'base64');
   const key = { key: crypto.createPublicKey($json.publicKey), padding: crypto.constants.RSA_PKCS1_PADDING };
   return [signature, ...['a', 'b'].map((text) => crypto.verify('sha256', Buffer.from(text), key, Buffer.from(signature, 'base64')))]`,
])('crypto gives what Node gives: %s', async (body) => {
  // oxlint-disable-next-line no-implied-eval, no-new-func -- the test's own text
  expect(await valueOf(body)).toEqual(await new Function('crypto', '$json', body)(crypto, keys));
});

test('a result shows no memory but its own', async () => {
  expect(await valueOf(`return crypto.createHash('md5').digest().buffer.byteLength`)).toBe(16);
});

test.each([
  ['crypto.setEngine("x")', 'crypto.setEngine is not available'],
  ['crypto.randomBytes(2 ** 30)', 'crypto.randomBytes is limited'],
  ['crypto.pbkdf2Sync("p", "s", 1e9, 8, "sha1")', 'rounds'],
  ['crypto.createHash("none")', 'not supported'],
])('%s is refused', async (body, message) => {
  await expect(valueOf(body)).rejects.toThrow(message);
});
