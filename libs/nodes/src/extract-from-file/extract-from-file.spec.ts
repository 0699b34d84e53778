import { expect, test } from '@jest/globals';
import { itemOutputs, jsonOutputs } from '@millrace/node-kit/testing';
import { zipSync } from 'fflate';
import { convertToFile } from '../convert-to-file/index.ts';
import { extractFromFile } from './index.ts';

const read = async (content, options = {}, operation = 'csv', context = {}) =>
  (
    await jsonOutputs(extractFromFile, { parameters: { operation, options }, files: { data: { content } }, context })
  )[0];

const CLEAN = [
  { id: '1', price: '3,50' },
  { id: '2', price: '4' },
];

test.each([
  ['commas', 'id,price\n1,"3,50"\n2,4\n'],
  ['semicolons', 'id;price\n1;3,50\n2;4'],
  ['tabs', 'id\tprice\n1\t3,50\n2\t4'],
  ['a line that names the separator', 'sep=|\nid|price\n1|3,50\n2|4'],
  ['a byte order mark and mixed line ends', '\uFEFFid;price\r\n1;3,50\r2;4\n'],
  ['blank rows', '\n;\nid;price\n1;3,50\n;\n\n2;4\n;\n'],
])('a CSV with %s reads as the clean one does', async (_name, content) => {
  expect(await read(content)).toEqual(CLEAN);
});

test.each(['Prices\n', 'Prices;\n'])('the title %j is refused with the option that settles it', async (title) => {
  const content = `${title}id;price\n1;3,50\n2;4`;
  await expect(read(content)).rejects.toThrow('"fromLine" to 2');
  expect(await read(content, { fromLine: 2 })).toEqual(CLEAN);
});

test('a CSV that is not UTF-8 needs its encoding named', async () => {
  const content = Buffer.from('a\nKöln', 'latin1');
  await expect(read(content)).rejects.toThrow('"encoding"');
  expect(await read(content, { encoding: 'latin1' })).toEqual([{ a: 'Köln' }]);
});

test('a ragged row fails with its line, or is skipped with a warning', async () => {
  const warnings = [];
  const options = { skipRecordsWithErrors: { value: { enabled: true } } };
  await expect(read('a,b\n1,2\n3')).rejects.toThrow('Line 3');
  expect(await read('a,b\n1,2\n3', options, 'csv', { warn: (text) => warnings.push(text) })).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining('Line 3')]);
});

test('no column is lost to a repeated or special name', async () => {
  expect(JSON.stringify(await read('a,a,a_1,__proto__\n1,2,3,4'))).toBe(
    '[{"a":"1","a_2":"2","a_1":"3","__proto__":"4"}]',
  );
});

function workbook(rows) {
  const parts = {
    'xl/workbook.xml': '<workbook><sheets><sheet name="A" r:id="s"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<R><r Id="s" Target="/xl/a.xml"/><r Id="t" Type="x/sharedStrings" Target="t.xml"/><r Id="u" Type="x/styles" Target="u.xml"/></R>',
    'xl/t.xml': '<sst><si><r><t>na</t></r><r><t>me</t></r><rPh><t>sound</t></rPh></si></sst>',
    'xl/u.xml': '<s><cellXfs><xf/><xf numFmtId="14"/></cellXfs></s>',
    'xl/a.xml': `<x:sheet>${rows.map((cells) => `<x:row>${cells}</x:row>`).join('')}</x:sheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, Buffer.from(xml)])));
}

const NAME = '<c t="s"><v>0</v></c>';

test.each([
  ['a big integer keeps its digits', '<c><v>12345678901234567891</v></c>', {}, '12345678901234567891'],
  ['a formula gives its stored result', '<c><f>1+1</f><v>2</v></c>', {}, 2],
  ['a date is a serial number', '<c s="1"><v>45366</v></c>', {}, 45366],
  ['a date is its text on request', '<c s="1"><v>45366</v></c>', { rawData: false }, '3/15/24'],
])('in a workbook, %s', async (_name, cell, options, name) => {
  expect(await read(workbook([NAME, cell]), options, 'xlsx')).toEqual([{ name }]);
});

test('a cell that holds an error is left out, with a warning', async () => {
  const warnings = [];
  const content = workbook([NAME, '<c r="A2" t="e"><v>#N/A</v></c>']);
  expect(await read(content, {}, 'xlsx', { warn: (text) => warnings.push(text) })).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('A2 (#N/A)')]);
});

test('a title above the header of a sheet is refused until the range is set', async () => {
  const content = workbook([NAME, NAME + NAME, '<c><v>1</v></c><c><v>2</v></c>']);
  await expect(read(content, {}, 'xlsx')).rejects.toThrow('"range" to 1');
  expect(await read(content, { range: '1' }, 'xlsx')).toEqual([{ name: 1, name_1: 2 }]);
});

test.each([
  [
    'a far cell',
    workbook([NAME, `</x:row><x:row r="1000000"><c r="XFD1"><v>1</v></c>`]),
    { headerRow: false },
    'limit',
  ],
  ['an unknown sheet', workbook([]), { sheetName: 'B' }, 'sheets are: A'],
  ['an entity', workbook(['<c><v>&a;</v></c>']), {}, 'xl/a.xml:1'],
  ['the legacy format', Buffer.from('d0cf11e0', 'hex'), {}, 'legacy XLS'],
])('a workbook with %s is refused', async (_name, content, options, message) => {
  await expect(read(content, options, 'xlsx')).rejects.toThrow(message);
});

test('text of any kind survives a workbook', async () => {
  const items = [{ a: '=1+2', b: ' <&"\r\n\u0001_x0041_😀 ', c: '', d: '9007199254740993', e: 0.1 + 0.2, f: false }];
  const inputs = await itemOutputs(convertToFile, { parameters: { operation: 'xlsx' }, items });
  expect(await jsonOutputs(extractFromFile, { parameters: { operation: 'xlsx' }, inputs })).toEqual([items]);
});

test('a cell of an HTML table stays in its column beside spanning cells', async () => {
  const page = '<table><tr><th>a<th>b<th>c<tr><td rowspan=2 colspan=2>x<td>1<tr><td>2</table>';
  expect(await read(page, {}, 'html')).toEqual([{ a: 'x', c: 1 }, { c: 2 }]);
});

test('a big integer in a JSON file keeps its digits', async () => {
  expect(await read('[9007199254740993]', {}, 'fromJson')).toEqual([{ data: ['9007199254740993'] }]);
});
