import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { builtInNodes } from '@millrace/nodes';
import { definitionSchema } from '@millrace/workflow';
import * as fc from 'fast-check';
import { lint, RULES } from './index.ts';

const nodeTypes = new Map(builtInNodes.map((type) => [type.description.name, type]));

const node = (type, typeVersion, parameters = {}, more = {}) => ({
  type: `n8n-nodes-base.${type}`,
  typeVersion,
  parameters,
  ...more,
});
const hook = (more = {}) =>
  node('webhook', 2.1, { httpMethod: 'POST', path: 'p', authentication: 'headerAuth', ...more });
const set = (fields, more = {}) =>
  node('set', 3.4, {
    assignments: { assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: 'string' })) },
    ...more,
  });
const read = (expression) => set({ v: `={{ ${expression} }}` });
const code = (jsCode, more = {}) => node('code', 2, { jsCode, ...more });
const python = (pythonCode) => node('code', 2, { language: 'pythonNative', pythonCode });
const get = (response = {}, more = {}) =>
  node('httpRequest', 4.2, { url: 'https://a.test/x', options: { response: { response } } }, more);
const post = (jsonBody = '{}', url = 'https://a.test/x', more = {}) =>
  node('httpRequest', 4.2, { method: 'POST', url, sendBody: true, specifyBody: 'json', jsonBody }, more);
const header = (name, value) =>
  node('httpRequest', 4.2, {
    url: 'https://a.test',
    sendHeaders: true,
    headerParameters: { parameters: [{ name, value }] },
  });
const condition = (expression) => ({
  conditions: { conditions: [{ leftValue: `={{ ${expression} }}`, operator: { type: 'boolean', operation: 'true' } }] },
});
const gate = (expression = '$json.ok', more = {}) => node('if', 2.2, condition(expression), more);
const filter = (more = {}) => node('filter', 2.2, condition('$json.ok'), more);
const slack = (text, more = {}) => node('slack', 2.2, { select: 'channel', channelId: 'C1', text }, more);
const sms = (message, more = {}) => node('twilio', 1, { to: '+15550100', message }, more);
const sheet = (operation, value = {}) =>
  node('googleSheets', 4.5, {
    operation,
    documentId: 'd',
    sheetName: 's',
    columns: { mappingMode: 'defineBelow', value },
  });
const sql = (query, type = 'postgres') => node(type, 2.5, { operation: 'executeQuery', query });
const merge = (parameters) => node('merge', 3.2, parameters);
const [rows, loop, pass, respond] = [
  node('splitOut', 1, { fieldToSplitOut: 'body.rows' }),
  node('splitInBatches', 3),
  node('noOp', 1),
  node('respondToWebhook', 1.4),
];
const [byPosition, chooseBranch] = [
  merge({ mode: 'combine', combineBy: 'combineByPosition' }),
  merge({ mode: 'chooseBranch' }),
];
const stranger = { type: 'n8n-nodes-acme.widget', typeVersion: 7, parameters: { size: 1 } };
const onError = { onError: 'continueErrorOutput' };
/** In pieces, so that no scanner takes this file for a leak. */
const KEY = ['sk', 'proj', 'A1b2C3d4E5f6G7h8I9j0K1l2'].join('-');

/** `edges` are chains such as `A>B.1>C:1`: from output 1 of B to input 1 of C. By default each node leads to the next. */
function workflow(given, edges?: string) {
  const nodes = { Hook: hook(), ...given };
  const connections = {};
  for (const chain of (edges ?? Object.keys(nodes).join('>')).split(' ')) {
    const links = chain.split('>').map((link) => /^(\w+)(?::(\d))?(?:\.(\d))?$/.exec(link)!);
    for (const [at, [, to, input = 0]] of links.slice(1).entries()) {
      const [, from, , output = 0] = links[at]!;
      const outputs = (connections[from!] ??= { main: [[], [], []] }).main;
      outputs[output].push({ node: to, type: 'main', index: Number(input) });
    }
  }
  const list = Object.entries(nodes).map(([name, each], at) => ({ name, position: [at, 0], ...(each as object) }));
  return definitionSchema.parse({ nodes: list, connections, settings: { executionOrder: 'v1' } });
}

const findingsIn = (definition, codeModules: string[] = []) => lint(definition, { nodeTypes, codeModules });

// In each example that fires, the finding is on the node X.
const EXAMPLES = {
  'cannot-run': {
    fires: {
      'an unknown type': [{ X: stranger }],
      'an unknown version': [{ X: node('set', 99) }],
      'an unknown option': [{ X: node('limit', 1, { shuffle: true }) }],
    },
    silent: { 'a disabled node': [{ X: { ...stranger, disabled: true } }] },
  },
  'syntax-error': {
    fires: {
      'a line break in a string': [{ X: code("return [{ json: { a: 'b\nc' } }];") }],
      'half an expression': [{ X: read('$json.a +') }],
      'an expression in an unknown node': [{ X: { ...stranger, parameters: { a: { b: ['={{ ( }}'] } } } }],
      Python: [{ X: python('if x\n  return 1') }],
    },
    silent: {
      'return and await at the top': [{ X: code('await 1;\nreturn [{ json: { a: `b\nc` } }];') }],
      'braces in plain text': [{ X: set({ v: 'Dear {{ first name }}' }) }],
      'a parameter that the form hides': [
        { X: node('httpRequest', 4.2, { url: 'https://a.test', jsonBody: '={{ ( }}' }) },
      ],
      Python: [{ X: python('return [{"json": {"n": f"{len(_items):>3}"}}]') }],
    },
  },
  'code-network': {
    fires: {
      'a member of globalThis': [{ X: code("await globalThis.fetch('https://a.test'); return [];") }],
      fetch: [{ X: code("await fetch('https://a.test'); return [];") }],
      axios: [{ X: code("require('axios'); return [];") }],
      Python: [{ X: python('import requests') }],
    },
    silent: {
      'the word in text and as a member': [
        { X: code("// fetch()\nreturn [{ json: { a: 'fetch(x)', fetch: $json.db.fetch() } }];") },
      ],
      'a function of its own': [{ X: code('const a = fetch(1); function fetch(n) { return n; } return [];') }],
      'the helpers': [{ X: code("return [{ json: await this.helpers.httpRequest({ url: 'https://a.test' }) }];") }],
    },
  },
  'missing-module': {
    fires: {
      lodash: [{ X: code("const _ = require('lodash'); return [];") }],
      Python: [{ X: python('from collections import Counter') }],
    },
    silent: {
      'the word in text': [{ X: code('return [{ json: { a: "require(\'fs\')" } }];') }],
      Python: [{ X: python('import json, re') }],
    },
  },
  'invalid-json': {
    fires: {
      'loose JSON': [{ X: post("{ type: 'object', }") }],
      'around an expression': [{ X: post('={ "a": {{ $json.a }}, }') }],
      'braces without =': [{ X: post('{ "a": {{ $json.a }} }') }],
    },
    silent: {
      'expressions as values': [{ X: post('={ "a": {{ $json.a }}, "b": "x {{ $json.b }}" }') }],
      'an expression that gives a part': [{ X: post('={ "a": 1 {{ $json.more }} }') }],
      'what Set repairs': [{ X: node('set', 3.4, { mode: 'raw', jsonOutput: '{ a: 1, }' }) }],
      'a text response': [{ X: node('respondToWebhook', 1.4, { respondWith: 'text', responseBody: '{ hello' }) }],
    },
  },
  'missing-node': {
    fires: {
      'in an expression': [{ X: read("$('Gone').item.json.a") }],
      'the older form': [{ X: read('$node["Gone"].json.a') }],
      'in Code': [{ X: code("return $('Gone').all();") }],
    },
    silent: {
      'in a comment': [{ X: code("// $('Gone')\nreturn items;") }],
      'a computed name': [{ X: read('$($json.name).first().json.a') }],
      'in plain text': [{ X: set({ v: "$('Gone')" }) }],
    },
  },
  'not-upstream': {
    fires: {
      'a later node': [{ X: read("$('B').first().json.a"), B: pass }],
      'another branch': [{ B: pass, X: read("$('B').item.json.a") }, 'Hook>B Hook>X'],
    },
    silent: {
      'a node far upstream': [{ A: pass, B: pass, X: read("$('A').item.json.a") }],
      'after a test': [{ B: pass, X: read("$('B').isExecuted ? $('B').first().json.a : 0") }, 'Hook>B Hook>X'],
      'an earlier turn': [{ X: read("$('B').last().json.a"), B: gate() }, 'Hook>X>B>X'],
    },
  },
  'replaced-item': {
    fires: {
      'after a query that gives no rows': [
        { A: set({ email: 'a' }), B: sql('-- Keep it\nINSERT INTO a VALUES ($1)'), X: read('$json.email') },
      ],
      'after an insert into MySQL': [
        { A: set({ email: 'a' }), B: node('mySql', 2.4, { table: 'a' }), X: read('$json.email') },
      ],
      'after a mail is marked': [
        { B: node('gmail', 2.1, { operation: 'markAsRead', messageId: '1' }), X: read('$json.Subject') },
      ],
      'after a POST': [{ A: set({ status: 'up' }), B: post(), X: read('$json.status') }],
      'after a message and a gate': [
        { B: slack('hi'), C: gate(), X: code('return [{ json: { to: $input.first().json.email } }];') },
      ],
      "the request's body": [{ B: sms('hi'), X: read('$json.body.name') }],
      'a column that was not written': [
        { A: set({ email: 'a', plan: 'b' }), B: sheet('append', { email: 'a' }), X: read('$json.plan') },
      ],
    },
    silent: {
      'after a query that gives rows': [
        { A: set({ email: 'a' }), B: sql('INSERT INTO a VALUES ($1); SELECT * FROM a'), X: read('$json.email') },
      ],
      'after a write that hands its item on': [
        { A: set({ email: 'a' }), B: node('redis', 1, { operation: 'push', list: 'a' }), X: read('$json.email') },
      ],
      'a field of the reply': [{ A: set({ id: '1', email: 'a' }), B: post(), X: read('$json.id + $json.createdAt') }],
      'a field of the receipt': [{ B: slack('hi'), X: read('$json.message.ts') }],
      'by name': [{ A: set({ status: 'up' }), B: post(), X: read("$('A').item.json.status") }],
      'on the error output': [
        { A: set({ email: 'a' }), B: slack('hi', onError), X: read('$json.email') },
        'Hook>A>B.1>X',
      ],
      'after a read': [{ A: set({ city: 'a' }), B: get(), X: read('$json.city') }],
      'after a POST that asks': [{ A: set({ city: 'a' }), Search: post(), X: read('$json.city') }],
      'a column that was written': [
        { A: set({ email: 'a' }), B: sheet('append', { email: 'a' }), X: read('$json.email') },
      ],
      'after an unknown node': [{ A: set({ email: 'a' }), B: stranger, X: read('$json.email') }],
    },
  },
  'text-response-body': {
    fires: {
      'as the field of an XML node': [
        { A: get({ responseFormat: 'text' }), X: node('xml', 1, { dataPropertyName: 'body' }) },
      ],
      'in a full response': [{ A: get({ responseFormat: 'text', fullResponse: true }), X: read('$json.body') }],
      'in Code, by destructuring': [
        {
          A: get({ responseFormat: 'text' }),
          X: code('for (const item of $input.all()) { const { body } = item.json; } return [];'),
        },
      ],
      'by name': [{ A: get({ responseFormat: 'text' }), B: set({}), X: read("$('A').item.json.body") }],
    },
    silent: {
      'in Code that tries data first': [
        {
          A: get({ responseFormat: 'text' }),
          X: code('let text = $json.data; if (!text) text = $json.body; return [{ text }];'),
        },
      ],
      'a full JSON response': [{ A: get({ fullResponse: true }), X: read('$json.body') }],
      'text that is put there': [
        { A: get({ responseFormat: 'text', outputPropertyName: 'body' }), X: read('$json.body') },
      ],
      'with a fallback': [{ A: get({ responseFormat: 'text' }), X: read('$json.body ?? $json.data') }],
    },
  },
  'first-is-not-all': {
    fires: {
      'by name': [{ A: get(), B: pass, X: read("$('A').first().json.map((row) => row.n)") }],
      'or else an empty list': [
        { A: get(), X: code('const got = $input.first().json; return Array.isArray(got) ? got : [];') },
      ],
      'used as an array': [
        { A: get(), X: code('const list = $input.first().json; return list.map((json) => ({ json }));') },
      ],
      'after a Split Out': [{ A: rows, X: code('return [{ json: { n: $input.first().json.n } }];') }],
    },
    silent: {
      'a field called length': [{ A: set({ length: '3' }), X: read('$input.first().json.length') }],
      'a count': [{ A: sql('SELECT count(*) FROM a'), X: code('return [$input.first()];') }],
      'counts in subqueries': [
        {
          A: sql('SELECT (SELECT count(*) FROM a) AS a, (SELECT max(n) FROM b) AS b'),
          X: code('return [$input.first()];'),
        },
      ],
      'one row by its key': [{ A: sql('SELECT * FROM a WHERE id = $1'), X: code('return [$input.first()];') }],
      'an array in a field': [{ A: get(), X: code('return $input.first().json.rows.map((json) => ({ json }));') }],
      'beside all()': [{ A: rows, X: code('const head = $input.first().json; return $input.all();') }],
      'the top of a sorted list': [{ A: rows, B: node('sort', 1), X: code('return [$input.first()];') }],
      'in a loop of ones': [{ A: rows, L: loop, X: code('return [$input.first()];') }, 'Hook>A>L.1>X>L'],
    },
  },
  'digest-per-item': {
    fires: {
      'the number of rows found': [
        { A: sql("SELECT * FROM a WHERE b = 'c'"), X: slack("={{ $('A').all().length }} rows") },
      ],
      'one notice after a whole table': [{ A: sql('SELECT * FROM a'), X: slack('Done') }],
      'one notice after rows are appended': [{ A: rows, B: sheet('append'), X: slack('Done') }],
      'a list in a message': [{ A: rows, X: slack('={{ $input.all().map((item) => item.json.n).join() }}') }],
      'a digest made by a Set': [
        { A: rows, B: read('$input.all().map((item) => item.json.n)'), X: post('={{ $json }}') },
      ],
      'one notice after a loop': [{ A: rows, L: loop, B: pass, X: sms('Done') }, 'Hook>A>L.1>B>L L>X'],
    },
    silent: {
      'with Execute Once': [
        { A: rows, X: slack('={{ $input.all().map((item) => item.json.n) }}', { executeOnce: true }) },
      ],
      'after an Aggregate': [
        { A: rows, B: node('aggregate', 1), X: slack("={{ $('A').all().map((item) => item.json.n) }}") },
      ],
      'a message for each': [{ A: rows, X: slack('={{ $json.n }} of {{ $input.all().length }}') }],
    },
  },
  'position-after-fan-out': {
    fires: {
      'in a walk over entries': [
        {
          A: rows,
          B: get(),
          X: code(
            "const all = $('A').all().map((item) => item.json); for (const [i, item] of items.entries()) item.json.a = all[i].a; return items;",
          ),
        },
      ],
      'in an expression': [{ A: rows, B: get(), X: read("$('A').all()[$itemIndex].json.a") }],
      'in Code, after a Filter': [
        { A: rows, B: filter(), X: code("const all = $('A').all(); return $input.all().map((item, i) => all[i]);") },
      ],
      'in a counting loop': [
        {
          A: rows,
          B: rows,
          X: code("for (let i = 0; i < items.length; i++) items[i].json.a = $('A').all()[i].json.a; return items;"),
        },
      ],
    },
    silent: {
      'one for one': [{ A: rows, B: set({}), X: read("$('A').all()[$itemIndex].json.a") }],
      'by its link': [{ A: rows, B: get(), X: code("return $input.all().map((item, i) => $('A').itemMatching(i));") }],
      'a walk over the other list': [
        {
          A: rows,
          B: get(),
          X: code("const all = $('A').all(); for (let i = 0; i < all.length; i++) all[i].json; return [];"),
        },
      ],
    },
  },
  'chained-effects': {
    fires: {
      'two messages': [{ A: slack('a'), X: sms('b') }],
      'two services': [{ A: post(), X: post("={{ $('Hook').item.json }}", 'https://b.test/x') }],
      "behind another's gate": [
        { G: gate('$json.phone'), A: sms('={{ $json.phone }}', { onError: 'continueRegularOutput' }), X: slack('b') },
      ],
    },
    silent: {
      'side by side': [{ A: slack('a'), X: sms('b') }, 'Hook>A Hook>X'],
      'with the reply': [{ A: slack('a'), X: sms('={{ $json.ts }}') }],
      'past a failure': [{ A: slack('a', { onError: 'continueRegularOutput' }), X: sms('b') }],
      'save, then confirm': [{ A: sheet('append'), X: sms('b') }],
      'send, then mark as sent': [{ A: sms('b'), X: sheet('update') }],
      'two messages to one channel': [{ A: slack('a'), X: slack('b') }],
      'the steps of a protocol': [{ Upload: post(), X: post() }],
    },
  },
  'dead-end': {
    fires: {
      'a message that is not sent': [{ X: set({ subject: 'Hello' }) }],
      'beside a branch that delivers': [{ G: gate(), A: slack('a'), X: set({ a: 'b' }) }, 'Hook>G>A G.1>X'],
    },
    silent: {
      'the response': [{ Hook: hook({ responseMode: 'lastNode' }), X: set({ message: 'Hello' }) }],
      "a sub-workflow's result": [{ Hook: node('executeWorkflowTrigger', 1.1), X: set({ message: 'Hello' }) }],
      'Code that keeps something': [
        { G: gate(), A: slack('a'), X: code("$getWorkflowStaticData('global').a = 1; return [];") },
        'Hook>G>A G.1>X',
      ],
      'a No Operation': [{ G: gate(), A: slack('a'), X: pass }, 'Hook>G>A G.1>X'],
    },
  },
  'disabled-action': {
    fires: { 'at the end': [{ X: slack('a', { disabled: true }) }] },
    silent: {
      'on the way to another': [{ X: slack('a', { disabled: true }), B: sms('b') }],
      'left over': [{ X: slack('a', { disabled: true }) }, 'Hook'],
    },
  },
  'unconnected-error-output': {
    fires: {
      'of a request': [{ X: get({}, onError), B: pass }],
      'of an If': [{ X: gate('true', onError), B: pass }, 'Hook>X.1>B'],
    },
    silent: { connected: [{ X: { ...stranger, ...onError }, B: pass }, 'Hook>X.1>B'] },
  },
  'loop-never-returns': {
    fires: { open: [{ X: loop, B: pass }, 'Hook>X.1>B'], 'closed from done': [{ X: loop, B: pass }, 'Hook>X>B>X'] },
    silent: {
      closed: [{ X: loop, B: pass }, 'Hook>X.1>B>X'],
      'the first version': [{ X: node('splitInBatches', 1), B: pass }, 'Hook>X>B>X'],
    },
  },
  'loop-turn-lost': {
    fires: {
      'Code that may return nothing': [
        { L: loop, X: code('if ($json.skip) return []; return items;') },
        'Hook>L.1>X>L',
      ],
      'a query that may find nothing': [{ L: loop, X: sql('SELECT * FROM a WHERE b = $1') }, 'Hook>L.1>X>L'],
      'an If with one way back': [{ L: loop, X: gate(), B: pass }, 'Hook>L.1>X>B>L'],
      'a Filter': [{ L: loop, X: filter() }, 'Hook>L.1>X>L'],
      'an error output': [{ L: loop, X: get({}, onError), B: pass }, 'Hook>L.1>X>L X.1>B'],
    },
    silent: {
      'a guard against no input': [{ L: loop, X: code('if (!items.length) return []; return items;') }, 'Hook>L.1>X>L'],
      'a count': [{ L: loop, X: sql('SELECT count(*) FROM a WHERE b = $1') }, 'Hook>L.1>X>L'],
      'a write after WITH': [{ L: loop, X: sql('WITH b AS (SELECT 1) INSERT INTO a SELECT * FROM b') }, 'Hook>L.1>X>L'],
      'both ways back': [{ L: loop, X: gate(), B: pass }, 'Hook>L.1>X>B>L X.1>L'],
      'a Filter that always gives': [{ L: loop, X: filter({ alwaysOutputData: true }) }, 'Hook>L.1>X>L'],
      'a gate on a side branch': [{ L: loop, A: pass, X: gate(), B: pass }, 'Hook>L.1>A>L A>X>B'],
      'polling within a turn': [{ L: loop, A: get(), X: gate() }, 'Hook>L.1>A>X>L X.1>A'],
      'a failure that is meant': [{ L: loop, X: gate(), B: node('stopAndError', 1) }, 'Hook>L.1>X>L X.1>B'],
    },
  },
  'loop-last-turn': {
    fires: { 'after done': [{ L: loop, A: get(), X: read("$('A').all()") }, 'Hook>L.1>A>L L>X'] },
    silent: {
      'within the turn': [{ L: loop, A: get(), X: read("$('A').all()") }, 'Hook>L.1>A>X>L'],
      'a run by its number': [{ L: loop, A: get(), X: read("$('A').all(0, 2)") }, 'Hook>L.1>A>L L>X'],
    },
  },
  'always-output-in-cycle': {
    fires: { 'on the way back': [{ A: get(), X: gate('$json.more', { alwaysOutputData: true }) }, 'Hook>A>X>A'] },
    silent: {
      'outside a cycle': [{ X: gate('$json.more', { alwaysOutputData: true }), B: pass }],
      'on another node': [{ A: get({}, { alwaysOutputData: true }), X: gate() }, 'Hook>A>X>A'],
    },
  },
  'merge-never-complete': {
    fires: {
      'an open input': [{ X: chooseBranch }],
      'both sides of an If': [{ G: gate(), A: pass, X: byPosition }, 'Hook>G>A>X G.1>X:1'],
      'two triggers': [{ Other: hook({ path: 'q' }), X: byPosition }, 'Hook>X Other>X:1'],
      'an input that comes after it': [{ X: chooseBranch, B: pass }, 'Hook>X>B>X:1'],
    },
    silent: {
      'appending both sides': [{ G: gate(), X: merge({}) }, 'Hook>G>X G.1>X:1'],
      'parallel branches': [{ A: get(), B: get(), X: byPosition }, 'Hook>A>X Hook>B>X:1'],
      'a list that takes both sides': [{ A: rows, G: gate(), X: chooseBranch }, 'Hook>A>G>X G.1>X:1'],
    },
  },
  'respond-mode': {
    fires: {
      'never used': [{ X: respond }],
      'never there': [{ X: hook({ responseMode: 'responseNode' }) }, 'X'],
      'in a sub-workflow': [{ Hook: node('executeWorkflowTrigger', 1.1), X: respond }],
    },
    silent: {
      fitting: [{ Hook: hook({ responseMode: 'responseNode' }), X: respond }],
      'for a resume request': [
        { W: node('wait', 1.1, { resume: 'webhook', responseMode: 'responseNode' }), X: respond },
      ],
    },
  },
  'public-webhook': {
    fires: { open: [{ X: hook({ authentication: 'none' }) }, 'X'] },
    silent: {
      'with a list of addresses': [{ Hook: hook({ authentication: 'none', options: { ipWhitelist: '192.0.2.1' } }) }],
      'checked by hand': [
        { Hook: hook({ authentication: 'none' }), G: gate("$json.headers['x-api-key'] === $vars.key") },
      ],
    },
  },
  'secret-in-parameter': {
    fires: {
      'a key by another name': [{ X: post('{}', `https://a.test/x?appid=${'9f8e7d6c'.repeat(4)}`) }],
      'a header': [{ X: header('Authorization', 'Bearer 9f8e7d6c5b4a39281706') }],
      'a query': [{ X: post('{}', 'https://a.test/x?api_key=9f8e7d6c5b4a3928') }],
      'a marked key in Code': [{ X: code(`const k = '${KEY}'; return [];`) }],
      'a password in an unknown node': [{ X: { ...stranger, parameters: { password: 'hunter22' } } }],
      'a login in a URL': [{ X: post('{}', 'https://ada:s3cr3t-pw@a.test') }],
    },
    silent: {
      'a CSS class': [{ X: slack('<div class="sk-folding-cube-animation-2">') }],
      'an expression': [{ X: header('Authorization', '=Bearer {{ $json.token }}') }],
      'a placeholder': [{ X: header('X-Api-Key', 'YOUR_API_KEY_HERE') }],
      'an id': [{ X: header('Idempotency-Key', '3f2b8c1e-5d4a-4b6f-9e7d-1a2b3c4d5e6f') }],
      'a page token and a count': [{ X: post('{"pageToken": "9f8e7d6c5b4a3928", "max_tokens": 1000000000}') }],
    },
  },
  'sql-injection': {
    fires: {
      quoted: [{ X: sql("=SELECT * FROM a WHERE b = '{{ $json.body.b }}'") }],
      'without =, in an unknown node': [{ X: sql('DELETE FROM a WHERE b = {{ $json.b }}', 'crateDb') }],
    },
    silent: {
      'a parameter': [{ X: sql('SELECT * FROM a WHERE b = $1') }],
      'a number and a choice': [
        { X: sql("=SELECT * FROM a ORDER BY b {{ $json.up ? 'ASC' : 'DESC' }} LIMIT {{ Number($json.n) }}") },
      ],
      'a search': [{ X: { ...stranger, parameters: { query: '=from:{{ $json.sender }}' } } }],
    },
  },
};

describe.each(RULES.map(({ id }) => id))('%s', (id) => {
  const nodesFound = ([nodes, edges]) => [
    ...new Set(findingsIn(workflow(nodes, edges)).flatMap(({ rule, node }) => (rule === id ? [node] : []))),
  ];
  test.each(Object.entries<[object, string]>(EXAMPLES[id].fires))('fires: %s', (_name, example) =>
    expect(nodesFound(example)).toEqual(['X']),
  );
  test.each(Object.entries<[object, string]>(EXAMPLES[id].silent))('is silent: %s', (_name, example) =>
    expect(nodesFound(example)).toEqual([]),
  );
  test('is in the docs', () =>
    expect(readFileSync(new URL('../../../docs/guardrails.md', import.meta.url), 'utf8')).toContain(`### ${id}\n`));
});

test('a note silences the rules that it names, on its node alone', () => {
  const broken = code("fetch($('Gone')); require('fs');");
  const findings = findingsIn(
    workflow({ A: { ...broken, notes: 'Known.\nmillrace-ignore: code-network, missing-node' }, B: broken }),
  );
  expect(findings.map(({ node, rule }) => `${node} ${rule}`)).toEqual([
    'A missing-module',
    'B code-network',
    'B missing-module',
    'B missing-node',
  ]);
});

test('a module that the operator allows is there', () => {
  expect(findingsIn(workflow({ X: code("require('node:crypto'); return [];") }), ['crypto'])).toEqual([]);
});

test('in the largest workflow the searches end, and what needs none is still found', () => {
  const nodes = Array.from({ length: 4998 }, (_, at) => [`N${at}`, at % 2 ? respond : hook()]);
  expect(findingsIn(workflow({ ...Object.fromEntries(nodes), X: code('return (') })).at(-1)).toMatchObject({
    node: 'X',
    rule: 'syntax-error',
  });
});

test('no finding shows a secret', () => {
  const findings = findingsIn(workflow({ X: post(`{"key": "${KEY}", oops}`) }));
  expect(findings).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toContain(KEY.slice(-8));
});

test('no rule fails, whatever the types, parameters and connections', async () => {
  const types = [
    'slack',
    'googleSheets',
    'postgres',
    'merge',
    'code',
    'webhook',
    'httpRequest',
    'splitInBatches',
    'switch',
    'set',
    'if',
    'acme',
    'constructor',
  ];
  const keys = [
    'operation',
    'resource',
    'query',
    'url',
    'options',
    'columns',
    'jsCode',
    'mode',
    'method',
    'numberInputs',
    'assignments',
    'combineBy',
  ];
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(
      "={{ $('N0').all()[$itemIndex].json.a }}",
      '={{ $json.body }}',
      'POST',
      'chooseBranch',
      'executeQuery',
      'append',
    ),
  );
  const flags = fc.record(
    { disabled: fc.boolean(), alwaysOutputData: fc.boolean(), onError: fc.constant(onError.onError) },
    { requiredKeys: [] },
  );
  const nodes = fc.array(
    fc.tuple(
      fc.constantFrom(...types),
      fc.constantFrom(1, 2, 3, 3.2, 4.2, 99),
      fc.dictionary(fc.constantFrom(...keys), value),
      flags,
    ),
    { minLength: 5, maxLength: 5 },
  );
  const edges = fc.array(fc.tuple(fc.nat(4), fc.nat(2), fc.nat(4), fc.nat(1)), { maxLength: 9 });
  await fc.assert(
    fc.property(nodes, edges, (given, links) => {
      const named = Object.fromEntries(given.map((each, at) => [`N${at}`, node(...each)]));
      const chains = links.map(([from, output, to, input]) => `N${from}.${output}>N${to}:${input}`);
      for (const { message, mend } of findingsIn(workflow(named, ['Hook>N0', ...chains].join(' '))))
        expect(message && mend).toBeTruthy();
    }),
    { numRuns: 500 },
  );
});
