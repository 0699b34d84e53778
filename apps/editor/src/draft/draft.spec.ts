import { expect, test } from '@jest/globals';
import { addNode } from './adding.ts';
import { differences } from './differences.ts';
import { EMPTY_DRAFT } from './draft.ts';
import { connect, removeNodes, renameNodes, setPin } from './edits.ts';
import { History } from './history.ts';
import { linksOf } from './links.ts';
import { parseWorkflow } from './parsing.ts';
import { clipboardText, paste } from './pasting.ts';
import { tidy } from './tidy.ts';

const node = (name, x = 0, y = 0, more = {}) => ({
  id: `id-${name}`,
  name,
  type: 'test',
  typeVersion: 1,
  position: [x, y],
  parameters: {},
  ...more,
});
const link = (from, to, output = 0) => ({ from, to, output, input: 0, kind: 'main' });
const chain = (...nodes) =>
  connect({ ...EMPTY_DRAFT, nodes }, ...nodes.slice(1).map(({ name }, at) => link(nodes[at].name, name)));
const arrows = ({ connections }) =>
  linksOf(connections)
    .map(({ from, to }) => `${from}>${to}`)
    .sort();

const hook = node('Webhook', 0, 0, { type: 'n8n-nodes-base.webhook', webhookId: 'w', parameters: { path: 'p' } });
const reader = node('Read', 200, 0, { parameters: { text: "={{ $('Webhook').item.json.id }}" } });

test('deleting nodes joins their neighbours', () => {
  expect(arrows(removeNodes(chain(node('A'), node('B'), node('C'), node('D')), ['B', 'C']))).toEqual(['A>D']);
});

test('connections, pins and expressions follow a new name', () => {
  const renamed = renameNodes(setPin(chain(hook, reader), 'Webhook', [{ json: {} }]), new Map([['Webhook', 'Event']]));
  expect([arrows(renamed), Object.keys(renamed.pinData)]).toEqual([['Event>Read'], ['Event']]);
  expect(renamed.nodes[1].parameters.text).toBe("={{ $('Event').item.json.id }}");
});

test('pasted nodes get new ids and free names, which their references follow', () => {
  const before = setPin(chain(hook, reader, node('Last')), 'Webhook', [{ json: { id: 1 } }]);
  const { draft, names, doubledPaths } = paste(
    before,
    parseWorkflow(clipboardText(before, ['Webhook', 'Read'])),
    [0, 300],
  );
  expect([names, doubledPaths]).toEqual([['Webhook1', 'Read1'], ['p']]);
  expect(arrows(draft)).toEqual(['Read>Last', 'Webhook1>Read1', 'Webhook>Read']);
  expect(draft.nodes[4]).toMatchObject({
    position: [200, 300],
    parameters: { text: "={{ $('Webhook1').item.json.id }}" },
  });
  expect([draft.nodes[3].id === hook.id, draft.nodes[3].webhookId === hook.webhookId]).toEqual([false, false]);
  expect(draft.pinData.Webhook1).toEqual([{ json: { id: 1 } }]);
});

test('a paste takes bare pins, a byte-order mark, and connections of other kinds or to nodes that are absent', () => {
  const targets = [
    [
      { node: 'B', type: 'ai_tool', index: 0 },
      { node: 'Gone', type: 'ai_tool', index: 0 },
    ],
  ];
  const text = JSON.stringify({
    nodes: [node('A'), node('B')],
    connections: { A: { ai_tool: targets } },
    pinData: { A: [{ id: 1 }] },
  });
  const { connections, pinData } = parseWorkflow(`\uFEFF${text}\r\n`);
  expect(connections).toEqual({ A: { ai_tool: [[targets[0][0]]] } });
  expect(pinData).toEqual({ A: [{ json: { id: 1 } }] });
});

test.each([
  ['hello', 'it is not JSON'],
  ['{"a":1}', 'it has no nodes'],
  ['{"nodes":[{"name":"A","position":[0,0]}]}', 'nodes.0.type'],
  [JSON.stringify({ nodes: [node('A'), node('A')] }), 'Two nodes are named "A"'],
  [JSON.stringify({ nodes: [node('A')], connections: { A: 1 } }), 'connections.A'],
])('%s is refused with its cause', (text, cause) => expect(() => parseWorkflow(text)).toThrow(cause));

test('a node that is inserted on a connection makes room for itself', () => {
  const draft = addNode(chain(node('A'), node('B', 224), node('C', 448)), node('New'), {
    kind: 'between',
    link: link('A', 'B'),
  });
  expect(arrows(draft)).toEqual(['A>New', 'B>C', 'New>B']);
  expect(draft.nodes.map(({ position }) => position)).toEqual([
    [0, 0],
    [448, 0],
    [672, 0],
    [224, 0],
  ]);
});

test('tidying keeps the order of branches from top to bottom, in which they run', () => {
  const nodes = [node('A', 0, 50), node('Low', 10, 90), node('High', 20, 10), node('Middle', 5, 40)];
  const draft = connect(
    { ...EMPTY_DRAFT, nodes },
    link('A', 'Low'),
    link('A', 'High'),
    link('A', 'Middle'),
    link('Low', 'A'),
  );
  const branches = tidy(draft, new Set(nodes.map(({ name }) => name))).nodes.slice(1);
  expect(branches.sort((a, b) => a.position[1] - b.position[1]).map(({ name }) => name)).toEqual([
    'High',
    'Middle',
    'Low',
  ]);
});

test('files and more than 12 MB cannot be pinned', () => {
  expect(() => setPin(EMPTY_DRAFT, 'A', [{ json: {}, binary: { data: {} } }])).toThrow('files');
  expect(() => setPin(EMPTY_DRAFT, 'A', [{ json: { text: 'x'.repeat(13e6) } }])).toThrow('12 MB');
});

test('a new name is one difference, and changes no connection', () => {
  const before = chain(node('A'), node('B'));
  expect(differences(before, renameNodes(before, new Map([['A', 'Z']])))).toEqual([
    { kind: 'changed', subject: 'Z', changes: [{ path: 'name', before: 'A', after: 'Z' }] },
  ]);
});

test('typing in one place is undone in one step', () => {
  const history = new History(EMPTY_DRAFT);
  for (const name of ['a', 'ab']) history.edit((draft) => ({ ...draft, name }), 'name');
  history.undo();
  expect(history.draft).toBe(EMPTY_DRAFT);
  history.redo();
  expect(history.draft.name).toBe('ab');
});
