import { expect, test } from '@jest/globals';
import { compileKey, NodeError, parseLenientJson, readField, withField } from '@millrace/node-kit';
import { itemOutputs, runNode, testFiles } from '@millrace/node-kit/testing';
import * as fc from 'fast-check';
import { convertToFile } from './convert-to-file/index.ts';
import { extractFromFile } from './extract-from-file/index.ts';
import { dialect as mysql } from './mysql/writes.ts';
import { dialect as postgres } from './postgres/writes.ts';
import { planOf } from './sql/binding.ts';
import { parseQuery } from './webhook/fields.ts';

const RUNS = { seed: 1, numRuns: 300 };
/** What the runtime says when a parser has tripped over its own feet. */
const A_BUG = /Cannot read properties|is not a function|is not iterable|Maximum call stack|Invalid array length/;

const piece = fc.constantFrom(
  ...'{}[]()"\'`,.:;=&%\\/<>\r\n\t $-1a'.split(''),
  '{{',
  '}}',
  '__proto__',
  'constructor',
  'prototype',
  '$json',
  '\u{1F30A}',
  '\uD800',
);
const soup = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));

/** Each `{{` stands for an expression. */
function boundIn(query: string, dialect) {
  const texts = query.split('{{');
  return planOf(texts, dialect)(texts.slice(1), undefined);
}

test.each([
  ['lenient JSON', parseLenientJson],
  ['a query', parseQuery],
  ['SQL for Postgres', (text: string) => boundIn(text, postgres)],
  ['SQL for MySQL', (text: string) => boundIn(text, mysql)],
  ['a field path', (path: string) => readField(withField({ a: [{ a: 1 }] }, path, { polluted: true }), path)],
  ['a key expression', (source: string) => compileKey('key', `{{${source}}}`)({ a: 1 })],
])('any text as %s gives a value or a clear error, and changes no prototype', async (_name, parse) => {
  const property = fc.property(soup, (text) => {
    try {
      parse(text);
    } catch (error) {
      expect(error instanceof NodeError || error.name === 'SyntaxError' ? '' : error).toBe('');
    }
    expect([Object.keys(Object.prototype), Object.keys(Array.prototype)]).toEqual([[], []]);
  });
  await fc.assert(property, { ...RUNS, numRuns: 3000 });
});

const ROWS = [
  { id: '12345678901234567890', note: 'a, "b"\nc', n: 1.5 },
  { id: '2', note: '<b>&', n: 0 },
];
const EVENT = { title: 'Visit; again', start: '2027-01-05T10:00:00Z', end: '2027-01-05T11:00:00Z' };

async function written(parameters: object): Promise<Buffer> {
  const [[item]] = await itemOutputs(convertToFile, { parameters: { ...parameters }, items: ROWS });
  return testFiles.read(item.binary.data);
}

const read = (operation: string, content: Uint8Array) =>
  runNode(extractFromFile, { parameters: { operation }, files: { data: { content } } });

const FORMATS = [
  ['csv', { operation: 'csv' }],
  ['xlsx', { operation: 'xlsx' }],
  ['html', { operation: 'html' }],
  ['fromJson', { operation: 'toJson' }],
] as const;

test.each(FORMATS)('a big integer keeps its digits through %s', async (operation, writing) => {
  expect(JSON.stringify(await read(operation, await written(writing)))).toContain('"id":"12345678901234567890"');
});

test.each([...FORMATS, ['fromIcs', { operation: 'iCal', ...EVENT }]])(
  'a damaged file read as %s gives items or a clear error',
  async (operation, writing) => {
    const clean = await written(writing);
    const damage = fc.record({ at: fc.nat(clean.length), cut: fc.nat(12), put: soup });
    const property = fc.asyncProperty(damage, async ({ at, cut, put }) => {
      const inserted = Buffer.from(put).subarray(0, operation === 'xlsx' ? cut : undefined);
      const content = Buffer.concat([clean.subarray(0, at), inserted, clean.subarray(at + cut)]);
      const messages = await read(operation, content).then(
        ({ failures = [] }) => failures.map(({ error }) => error.message),
        (error) => [error.message],
      );
      expect(messages.filter((message) => A_BUG.test(message) || message === '')).toEqual([]);
    });
    await fc.assert(property, RUNS);
  },
);
