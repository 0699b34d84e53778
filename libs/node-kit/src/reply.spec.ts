import { expect, test } from '@jest/globals';
import { filesIn } from './files.ts';
import { lastNodeReply } from './reply.ts';

const files = filesIn({ put: async () => 'key', get: async () => Buffer.from('bytes') });
const answer = async (fields, items) => lastNodeReply({ by: 'lastNode', ...fields }, items);

test('a file gets its type, extension and size from what is known of it', async () => {
  expect(await files.write(new Uint8Array(1500), { fileName: 'a.html' })).toEqual({
    id: 'key',
    bytes: 1500,
    mimeType: 'text/html',
    fileName: 'a.html',
    fileExtension: 'html',
    fileType: 'html',
    fileSize: '1.5 kB',
  });
  expect(await files.write(new Uint8Array(5), { mimeType: 'image/png' })).toMatchObject({
    fileExtension: 'png',
    fileType: 'image',
    fileSize: '5 B',
  });
});

test('without items, only an answer that needs one is a 500', async () => {
  const replies = await Promise.all(
    [undefined, 'firstEntryBinary', 'allEntries', 'noData'].map((data) => answer({ data }, [])),
  );
  expect(replies.map(({ status }) => status)).toEqual([500, 500, 200, 200]);
});

test('a missing file, or one whose type cannot be a header, is a 500', async () => {
  const data = await files.write(new Uint8Array(), { mimeType: 'a\r\nb: c' });
  for (const binary of [{}, { data }]) {
    expect((await answer({ data: 'firstEntryBinary' }, [{ json: {}, binary }])).status).toBe(500);
  }
});

test('a page is sandboxed, whatever policy the workflow sets', async () => {
  const headers = { 'content-security-policy': 'img-src *' };
  const reply = await answer({ property: 'a.b', headers }, [{ json: { a: { b: '<p>' } } }]);
  expect(reply).toMatchObject({
    body: '<p>',
    headers: { 'content-security-policy': expect.stringMatching(/^img-src \*, sandbox /) },
  });
  expect(reply.headers['content-security-policy']).not.toContain('allow-same-origin');
});
