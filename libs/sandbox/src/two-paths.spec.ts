import { afterAll, expect, test } from '@jest/globals';
import { compileTemplate, evaluateTemplates } from '@millrace/expressions';
import { NodeError } from '@millrace/workflow';
import * as fc from 'fast-check';
import { buildForTests, scopeOf } from './testing.ts';

const built = await buildForTests();
const sandbox = built.open();
afterAll(() => built.remove());

const oneOf = (words) => fc.constantFrom(...words.trim().split(/\s+/));
const written = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));

const KEYS = oneOf('a a a b b c json length keys first toString constructor __proto__ item params');
const METHODS =
  oneOf(`at charAt endsWith includes indexOf replace replaceAll slice split startsWith substr substring toLowerCase
  toString toUpperCase trim trimEnd trimStart toFixed join hasOwnProperty isEmpty isNotEmpty length toBoolean toJsonString toNumber
  urlDecode urlEncode abs ceil floor isEven isInteger isOdd round toFloat toInt average first last max min sum hasField keys values all`);
const FUNCTIONS =
  oneOf(`Array.isArray JSON.stringify Math.abs Math.ceil Math.floor Math.max Math.min Math.round Math.trunc Object.keys
  Object.values Boolean Number String encodeURIComponent parseFloat parseInt $if $ifEmpty $fromAI $min $max $average $not $items $`);
const VARIABLES =
  oneOf(`$json $json.a $json.a $json.b $json.c $json.a $json.b $input $input.item $input.last() $input.all() $('Before')
  $('Before').item $('Before').first().json $node.Before $node['Before'].json $('Nowhere') $itemIndex $workflow $execution $vars $binary $more $parameter $parameter['&mode'] $getPairedItem('Before',null,{item:1})`);
const LITERALS = oneOf(`0 1 2 -1 1.5 '' 'a' '1' ',' 'Before' true false null undefined`);

const AMOUNTS = fc.oneof(
  oneOf(
    `1 -40 1.5 1e20 'day' 'week' 7,'days' 1,'month' 2,'x' {days:3} {months:-5,hour:2} {day:'a'} $json.a $json.b,'hours' null`,
  ),
  fc.constant(''),
);
const MOVE = written(
  (name, args) => `.${name}(${args})`,
  oneOf('plus minus startOf endOf beginningOf endOfMonth set toUTC'),
  AMOUNTS,
);
const DATE = written((start, moves) => start + moves.join(''), oneOf('$now $today'), fc.array(MOVE, { maxLength: 2 }));
const READING =
  oneOf(`.toISO() .toISODate() .toISOTime() .toFormat('ccc,DDDD,ZZZZ') .toFormat($json.a) .format() .format('HH:mm') .toMillis()
  .toSeconds() .toUnixInteger() .toString() .year .weekNumber .hour`);

const { expression } = fc.letrec((tie) => {
  const any = tie('expression');
  const list = fc.array(fc.oneof(LITERALS, any), { maxLength: 3 });
  const receiver = fc.oneof(
    VARIABLES,
    tie('chain'),
    written((a) => `(${a})`, any),
  );
  const dot = oneOf('. . ?.');
  return {
    chain: fc.oneof(
      { maxDepth: 3 },
      written((a, dot, key) => `${a}${dot}${key}`, VARIABLES, dot, KEYS),
      written((a, dot, key) => `${a}${dot}${key}`, receiver, dot, KEYS),
      written((a, dot, key) => `${a}${dot}[${key}]`, receiver, fc.constantFrom('', '?.'), any),
      written((a, dot, name, args) => `${a}${dot}${name}(${args})`, receiver, dot, METHODS, list),
    ),
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        VARIABLES,
        VARIABLES,
        LITERALS,
        written((date, reading) => date + reading, DATE, READING),
      ),
      { weight: 4, arbitrary: tie('chain') },
      written((name, args) => `${name}(${args})`, FUNCTIONS, list),
      written(
        (a, operator, b) => `(${a}) ${operator} (${b})`,
        any,
        oneOf('+ - * / % ** == != === !== < <= > >= & | && || ??'),
        any,
      ),
      written((operator, a) => `${operator} (${a})`, oneOf('! - + typeof'), any),
      written((a, b, c) => `(${a}) ? ${b} : ${c}`, any, any, any),
      written((a) => `[${a}]`, list),
      written((key, a) => `({ ${key}: ${a} })`, KEYS, any),
      written((a) => `\`<\${ ${a} }>\``, any),
    ),
  };
});

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, false, 0, 1, -2.5, 10, '', 'a', ' A,b ', '12', '%', 'Before', '2024-01-31T10:00:00Z'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(KEYS, tie('value'), { maxKeys: 3 }),
  ),
}));
const rows = fc.array(fc.record({ a: value, b: value }), { minLength: 4, maxLength: 4 });
const setting = fc.constantFrom(
  ['text', '', ''],
  ['text', '', ''],
  ['text', 'a ', ''],
  ['json', '[', ']'],
  ['body', '"', '"'],
);

async function outcome(template, text) {
  const scope = scopeOf(JSON.parse(text), {
    timezone: 'Europe/Berlin',
    frozen: { now: Date.UTC(2024, 2, 30, 23, 30), seed: '' },
  });
  const [values] = await evaluateTemplates([{ template, parameter: 'p' }], scope, [0, 1, 2, 3], sandbox, {
    $more: { a: [1] },
  });
  return {
    values: values.map((each) =>
      each instanceof NodeError ? { failed: each.message } : [typeof each, JSON.stringify(each), each !== each],
    ),
    hasWarned: scope.warnings.length > 0,
  };
}

test('the fast path gives what the sandbox gives', async () => {
  let fast = 0;
  const property = fc.asyncProperty(
    fc.oneof({ weight: 9, arbitrary: expression }, DATE),
    setting,
    rows,
    async (code, [style, before, after], data) => {
      const template = compileTemplate(`${before}{{ ${code} }}${after}`, style);
      if (template.holes[0]?.fast) fast++;
      const sandboxed = { ...template, holes: template.holes.map((hole) => ({ ...hole, fast: undefined })) };
      const text = JSON.stringify(data);
      expect(await outcome(template, text)).toEqual(await outcome(sandboxed, text));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(fast).toBeGreaterThan(1800);
}, 120_000);
