import { expect, test } from '@jest/globals';
import { itemOutputs, testFiles } from '@millrace/node-kit/testing';
import { zipSync } from 'fflate';
import { compression } from './index.ts';

const unpacked = async (content) => (await itemOutputs(compression, { files: { data: { content } } }))[0][0].binary;
const zip = (files) => Buffer.from(zipSync(Object.fromEntries(files.map((path) => [path, Buffer.alloc(1000)]))));

test('a folder goes to directory, and the metadata of macOS is skipped', async () => {
  const binary = await unpacked(zip(['d/a.txt', '__MACOSX/._a.txt']));
  expect(binary).toEqual({ file_0: expect.objectContaining({ fileName: 'a.txt', directory: 'd', bytes: 1000 }) });
});

test.each([
  ['size past the limit', 24, 2 ** 30, 'limit'],
  ['size below the true one', 24, 10, 'too many bytes'],
  ['wrong checksum', 16, 1, 'checksum'],
])('an archive that declares a %s is refused', async (_name, offset, value, message) => {
  const content = zip(['a']);
  content.writeUInt32LE(value, content.indexOf('PK\x01\x02') + offset);
  await expect(unpacked(content)).rejects.toThrow(message);
});

test('two files of one name both get into an archive', async () => {
  const files = { a: { content: '1', fileName: 'x.txt' }, b: { content: '2', fileName: 'x.txt' } };
  const parameters = { operation: 'compress', binaryPropertyName: 'a, b', fileName: 'x.zip' };
  const [[{ binary }]] = await itemOutputs(compression, {
    inputs: await itemOutputs(compression, { parameters, files }),
  });
  expect((await Promise.all(Object.values(binary).map(testFiles.read))).join()).toBe('1,2');
});
