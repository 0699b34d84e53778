#!/usr/bin/env node
// Times each data and file node on a running server: node nodes.mjs --url URL --key KEY [--items 1000,10000] [NODE...]
import { parseArgs } from 'node:util';
import { hook, node } from '../harness/workflows.ts';
import { Api, until } from '../lib/api.mjs';
import { subjects } from './node-subjects.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    url: { type: 'string' },
    key: { type: 'string' },
    // For a server that lacks some of the nodes.
    tolerant: { type: 'boolean' },
    items: { type: 'string', default: '1000,10000,100000' },
  },
});
const api = new Api(flags.url, flags.key);

const rowsOf = (count) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    group: `g${id % 97}`,
    n: (id * 7919) % 10_007,
    at: '2027-01-05T10:00:00Z',
  }));

/** The last of a subject's nodes is timed. One with several inputs gets the same items on each. */
function workflowOf({ nodes, inputs = 1 }) {
  const all = [
    hook('@@PATH@@', 'lastNode', { responseData: 'noData' }),
    node('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
    ...nodes,
  ];
  const targets = (to, count) => Array.from({ length: count }, (_, index) => ({ node: to.name, type: 'main', index }));
  const connections = all
    .slice(1)
    .map((to, at) => [all[at].name, { main: [targets(to, to === all.at(-1) ? inputs : 1)] }]);
  return {
    nodes: all.map((each, at) => ({ ...each, position: [at * 200, 0] })),
    connections: Object.fromEntries(connections),
  };
}

/** The server's own figure for the node run, in ms. */
async function time(subject, count) {
  const values = await api.deploy({ workflows: { main: workflowOf(subject) } });
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ rows: rowsOf(count) }),
  };
  await until(
    'the webhook',
    10,
    async () => (await fetch(`${api.url}/webhook/${values['@@PATH@@']}`, request)).status !== 404,
  );
  const query = { workflowId: values['@@WORKFLOW:main@@'], includeData: 'true' };
  const { data } = await until(
    'the execution',
    600,
    async () => (await api.executions(query)).find(({ stoppedAt }) => stoppedAt),
    200,
  );
  await api.remove(values);
  if (data.resultData.error) throw new Error(data.resultData.error.message);
  return data.resultData.runData[subject.nodes.at(-1).name][0].executionTime;
}

for (const name of positionals.length > 0 ? positionals : Object.keys(subjects)) {
  const ms = {};
  try {
    await time(subjects[name], 1000);
    for (const count of flags.items.split(',').map(Number)) ms[count] = await time(subjects[name], count);
  } catch (error) {
    if (!flags.tolerant) throw error;
  }
  console.log(JSON.stringify({ node: name, ms }));
}
