import { expect, test } from '@jest/globals';
import { itemOutputs, prepareNode, testFiles } from '@millrace/node-kit/testing';
import { spreadsheetFile } from '../spreadsheet-file/index.ts';
import { convertToFile } from './index.ts';

async function written(parameters, items) {
  const [[{ binary }]] = await itemOutputs(convertToFile, { parameters, items });
  return (await testFiles.read(binary.data)).toString();
}

test.each([
  ['=A1', "'=A1"],
  ['-2+3+cmd|x', "'-2+3+cmd|x"],
  ['\t@a', "'\t@a"],
  ['-5.5', '-5.5'],
  ['+49 (30) 1-2', '+49 (30) 1-2'],
  ['a\rb', '"a\rb"'],
])('the text %j is the CSV cell %j', async (a, cell) => {
  expect(await written({}, [{ a }])).toBe(`\uFEFFa\n${cell}`);
});

test('base64 may be a data URL, and other text is refused', async () => {
  const parameters = { operation: 'toBinary', sourceProperty: 'a' };
  expect(await written(parameters, [{ a: 'data:text/plain;base64,aGk=' }])).toBe('hi');
  await expect(written(parameters, [{ a: 'https://example.com' }])).rejects.toThrow('not base64');
});

test('text cannot add a line to a calendar, and long lines are folded', async () => {
  const title = `a\nEND:VEVENT${'é'.repeat(80)}`;
  const lines = (await written({ operation: 'iCal', title, start: '2024-03-15T09:00Z' })).split('\r\n');
  expect(lines.filter((line) => line.startsWith('END:VEVENT'))).toHaveLength(1);
  expect(Math.max(...lines.map((line) => Buffer.byteLength(line)))).toBeLessThanOrEqual(75);
});

test.each([
  [convertToFile, { operation: 'ods' }, '"ods"'],
  [spreadsheetFile, { operation: 'toFile' }, '"xls"'],
])('a format that cannot be written is refused by name', (type, parameters, name) => {
  expect(prepareNode(type, { parameters }).problems).toEqual([expect.stringContaining(name)]);
});
