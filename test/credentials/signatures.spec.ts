import { createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { hook } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
const create = (data: object) =>
  new Client(instance().url).api('POST', '/credentials', { name: 'Sender', type: 'webhookSignature', data });

test('a webhook takes what is signed as it was sent, and starts nothing for the rest', async () => {
  const client = new Client(instance().url);
  const { body: credential } = await create({ scheme: 'github', secrets: ['new', 'old'] });
  const trigger = hook('signed', 'lastNode', { authentication: 'signature' });
  const id = await client.save([{ ...trigger, credentials: { webhookSignature: { id: credential.id } } }]);
  await client.api('POST', `/workflows/${id}/publish`);
  const send = (body: Buffer | string, headers: object, signed = body) =>
    fetch(`${client.url}/webhook/signed`, {
      method: 'POST',
      body,
      headers: {
        ...headers,
        'x-hub-signature-256': `sha256=${createHmac('sha256', 'old').update(signed).digest('hex')}`,
      },
    });

  const json = { 'content-type': 'application/json' };
  expect(await (await send(gzipSync('{ "a": 1 }'), { ...json, 'content-encoding': 'gzip' })).json()).toMatchObject({
    body: { a: 1 },
    headers: { 'x-hub-signature-256': '[redacted]' },
  });
  const form = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--b--\r\n';
  expect((await (await send(form, { 'content-type': 'multipart/form-data; boundary=b' })).json()).body).toEqual({
    a: '1',
  });
  expect((await send('{"a":1}', json, '{ "a": 1 }')).status).toBe(403);
  expect(await client.executionsOf(id)).toHaveLength(2);
});

test.each([
  [{ scheme: 'stripe', secrets: [''] }, 'secrets'],
  [{ scheme: 'hmac', secrets: ['a'] }, 'needs a header'],
  [{ scheme: 'slack', secrets: ['a'], algorithm: 'sha1' }, 'Only the scheme hmac'],
  [{ scheme: 'github', secrets: ['a'], toleranceSeconds: 5 }, 'no timestamp'],
  [{ scheme: 'standardWebhooks', secrets: ['whsec_'] }, 'base64'],
])('the credential %j is refused', async (data, words) => {
  expect((await create(data)).body.message).toContain(words);
});
