import { runCheck } from '../../harness/check.ts';
import { call, called, chain, node, set, subWorkflow } from '../../harness/workflows.ts';
import type { Api } from '../../lib/api.mjs';
import { SANDBOXED } from '../node-subjects.mjs';
import { shown } from '../table.ts';
import { answering, deploy, type Line, MILLRACE, ms, on, timedPost } from './bench.ts';
import { startMock } from './mock.ts';

const times = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));
const split = node('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });
const first = node('First', 'limit', 1, { maxItems: 1 });
const rows = (length: number) => ({ rows: times(length, (n) => ({ n })) });

function loop() {
  const main = answering([split, node('Loop', 'splitInBatches', 3), first]);
  main.nodes.push({ ...set('Body', '={{ $json.n + 1 }}', 'number'), position: [0, 200] });
  main.connections.Loop.main.push([{ node: 'Body', type: 'main', index: 0 }]);
  main.connections.Body = { main: [[{ node: 'Loop', type: 'main', index: 0 }]] };
  return { main };
}

function calls() {
  const each = subWorkflow('Call', '@@WORKFLOW:callee@@');
  Object.assign(each.parameters, { mode: 'each' });
  return { callee: chain([called(), set('Set', '={{ $json.n }}')]), main: answering([split, each, first]) };
}

/** The cost of a step is what it adds to the execution of the length before, which leaves out the request's own cost. */
export async function* lengths(): AsyncGenerator<Line> {
  using mock = await startMock();
  const shapes = {
    'Chain of pure nodes, on 100 items': [
      [1, 10, 100, 1000],
      (length) => [
        { main: answering([split, ...times(length, (at) => set(`N${at}`, '={{ ($json.v ?? 0) + 1 }}', 'number'))]) },
        rows(100),
      ],
    ],
    'Chain of effects': [
      [1, 10, 100, 1000],
      (length) => [{ main: answering(times(length, (at) => call(`N${at}`, mock.url))) }, {}],
    ],
    'Loop turns': [[1, 1000, 100_000], (length) => [loop(), rows(length)]],
    'Sub-workflow calls': [[1, 1000, 10_000], (length) => [calls(), rows(length)]],
  };
  for (const server of MILLRACE) {
    yield* await on(server, async (api) => {
      const lines: Line[] = [];
      for (const [name, [counts, make]] of Object.entries(shapes)) {
        const totals: number[] = [];
        // The longest goes first, and warms the server up for the rest.
        for (const length of counts.toReversed()) {
          const [workflows, body] = make(length);
          totals.unshift(await timedPost(await deploy(api, { workflows }), body, { least: 1 }));
        }
        const costs = counts.slice(1).map((length, at) => (totals[at + 1] - totals[0]) / (length - 1));
        const measured = costs.map((cost, at) => `${shown(cost * 1000)} µs at ${shown(counts[at + 1])}`).join('; ');
        const isMet = costs.every((cost, at) => at === 0 || cost <= 1.5 * Math.max(...costs.slice(0, at)));
        lines.push({ what: `${name}, ${server}`, measured, goal: 'no dearer when longer, within 1.5 times', isMet });
      }
      return lines;
    });
  }
}

const BODY_ROWS = { '1 kB': 10, '100 kB': 1000, '10 MB': 100_000 };

/** Each body is split into items of 100 bytes, and a later node reads them all again. */
async function timeBodies(api: Api): Promise<number[]> {
  const main = answering([split, first, set('Count', "={{ $('Rows').all().length }}", 'number')]);
  const url = await deploy(api, { workflows: { main } });
  const found: number[] = [];
  for (const length of Object.values(BODY_ROWS).reverse())
    found.unshift(
      await timedPost(url, {
        rows: times(length, (n) => ({ n, text: crypto.randomUUID() + crypto.randomUUID(), ok: true })),
      }),
    );
  return found;
}

export async function* bodies(): AsyncGenerator<Line> {
  const n8n = await on('n8n', timeBodies);
  for (const server of MILLRACE) {
    const own = await on(server, timeBodies);
    for (const [at, size] of Object.keys(BODY_ROWS).entries())
      yield {
        what: `Body of ${size}, ${server}`,
        measured: `${ms(own[at])}; n8n ${ms(n8n[at])}`,
        goal: '5 times n8n',
        isMet: own[at] * 5 <= n8n[at],
      };
  }
}

async function timeNodes(api: Api, ...flags: string[]): Promise<Map<string, number | undefined>> {
  const lines = (await runCheck('bench/nodes.mjs', api, ['--items=10000', ...flags])).trim().split('\n');
  return new Map(lines.map((line) => JSON.parse(line)).map((each) => [each.node, each.ms?.[10_000]]));
}

export async function* nodes(): AsyncGenerator<Line> {
  const [n8n, own] = [await on('n8n', (api) => timeNodes(api, '--tolerant')), await on('embedded', timeNodes)];
  for (const [name, time] of own) {
    const [baseline, factor] = [n8n.get(name), SANDBOXED.includes(name) ? 5 : 3];
    const measured = `${ms(time!)}; n8n ${baseline === undefined ? 'does not run it' : ms(baseline)}`;
    yield {
      what: `\`${name}\`, 10,000 items`,
      measured,
      goal: `${factor} times n8n`,
      isMet: time! * factor <= (baseline ?? Infinity),
    };
  }
}
