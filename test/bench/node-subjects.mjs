// What `nodes.mjs` times. The items are `{id, group, n, at}`.
import { node, set } from '../harness/workflows.ts';

const one = (type, version, parameters, ...before) => ({
  nodes: [...before, node('Subject', type, version, parameters)],
});
const two = (...given) => ({ ...one(...given), inputs: 2 });

const conditions = {
  options: { caseSensitive: true, typeValidation: 'strict', version: 2 },
  combinator: 'and',
  conditions: [
    { id: 'a', leftValue: '={{ $json.n }}', rightValue: 5000, operator: { type: 'number', operation: 'gt' } },
  ],
};
const file = (operation) => node('File', 'convertToFile', 1.1, { operation });
const markup = (text) => set('Text', `=${text.replace('%', '{{ $json.group }}')}`);

/** Those that run users' code. */
export const SANDBOXED = ['linkedItem', 'sandboxed', 'luxon', 'eachItemCode', 'python'];

export const subjects = {
  sandboxed: { nodes: [set('Subject', "={{ [...$json.group].map((sign) => sign.replace(/\\d/, '#')).join('') }}")] },
  luxon: {
    nodes: [set('Subject', "={{ DateTime.fromISO($json.at).plus({ days: $json.n }).toFormat('yyyy-LL-dd') }}")],
  },
  eachItemCode: one('code', 2, { mode: 'runOnceForEachItem', jsCode: 'return { twice: $json.n * 2 };' }),
  python: one('code', 2, {
    language: 'pythonNative',
    pythonCode: 'return [{"json": {"twice": item["json"]["n"] * 2}} for item in _items]',
  }),
  set: { nodes: [set('Subject', '={{ $json.n * 2 }}', 'number')] },
  linkedItem: {
    nodes: [
      node('Sort', 'sort', 1, { type: 'random' }),
      set('A', 'a'),
      set('Subject', "={{ $('Rows').item.json.group }}"),
    ],
  },
  if: one('if', 2.2, { conditions }),
  filter: one('filter', 2.2, { conditions }),
  switch: one('switch', 3.2, { rules: { values: [{ conditions }] }, options: { fallbackOutput: 'extra' } }),
  mergeByField: two('merge', 3.2, { mode: 'combine', fieldsToMatchString: 'id' }),
  mergeByPosition: two('merge', 3.2, { mode: 'combine', combineBy: 'combineByPosition' }),
  mergeSql: two('merge', 3.2, {
    mode: 'combineBySql',
    query: 'SELECT input1.id, input2.n FROM input1 JOIN input2 ON input1.id = input2.id',
  }),
  compareDatasets: two('compareDatasets', 2.3, { mergeByFields: { values: [{ field1: 'id', field2: 'id' }] } }),
  splitOut: one(
    'splitOut',
    1,
    { fieldToSplitOut: 'data' },
    node('List', 'aggregate', 1, { aggregate: 'aggregateAllItemData' }),
  ),
  aggregate: one('aggregate', 1, { fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: 'n' }] } }),
  sort: one('sort', 1, { sortFieldsUi: { sortField: [{ fieldName: 'group' }, { fieldName: 'n' }] } }),
  limit: one('limit', 1, { maxItems: 500 }),
  summarize: one('summarize', 1.1, {
    fieldsToSummarize: { values: [{ aggregation: 'sum', field: 'n' }] },
    fieldsToSplitBy: 'group',
  }),
  removeDuplicates: one('removeDuplicates', 2, { compare: 'selectedFields', fieldsToCompare: 'n' }),
  renameKeys: one('renameKeys', 1, { keys: { key: [{ currentKey: 'n', newKey: 'm' }] } }),
  dateTime: one('dateTime', 2, { operation: 'addToDate', magnitude: '={{ $json.at }}', duration: 3 }),
  crypto: one('crypto', 1, { type: 'SHA256', value: '={{ $json.group }}' }),
  markdown: one('markdown', 1, { mode: 'markdownToHtml', markdown: '=# {{ $json.group }}' }),
  code: one('code', 2, { jsCode: 'return items.map(({ json }) => ({ json: { twice: json.n * 2 } }));' }),
  htmlExtract: one(
    'html',
    1.2,
    {
      operation: 'extractHtmlContent',
      dataPropertyName: 'v',
      extractionValues: { values: [{ key: 'b', cssSelector: 'b' }] },
    },
    markup('<p><b>%</b></p>'),
  ),
  htmlTable: one('html', 1.2, { operation: 'convertToHtmlTable' }),
  xml: one('xml', 1, { dataPropertyName: 'v' }, markup('<a b="1">%</a>')),
  toCsv: one('convertToFile', 1.1, { operation: 'csv' }),
  toXlsx: one('convertToFile', 1.1, { operation: 'xlsx' }),
  toJson: one('convertToFile', 1.1, { operation: 'toJson' }),
  toTextFiles: one('convertToFile', 1.1, { operation: 'toText', sourceProperty: 'group' }),
  fromCsv: one('extractFromFile', 1, { operation: 'csv' }, file('csv')),
  fromXlsx: one('extractFromFile', 1, { operation: 'xlsx' }, file('xlsx')),
  fromJson: one('extractFromFile', 1, { operation: 'fromJson' }, file('toJson')),
  compress: one('compression', 1.1, { operation: 'compress', outputFormat: 'zip', fileName: 'a.zip' }, file('csv')),
};
