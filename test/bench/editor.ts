// Times the editor in Chromium, and what its live pages cost the server. See README.md.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { Editor } from '../editor/editor.ts';
import { openBrowser } from '../harness/browser.ts';
import { runCheck } from '../harness/check.ts';
import { chain, node, set } from '../harness/workflows.ts';
import { SERVERS } from './servers.ts';

const amount = (byDefault: number) => ({ type: 'string', default: String(byDefault) }) as const;
const { values: flags } = parseArgs({
  options: {
    server: { type: 'string', default: 'embedded' },
    nodes: amount(300),
    items: amount(100_000),
    seconds: amount(10),
    rounds: amount(5),
  },
});

const COLUMNS = 20;
const MOVES = 180;
const start = node('Start', 'manualTrigger', 1);

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]!;

await using held = new AsyncDisposableStack();
const api = await SERVERS[flags.server]!(held);

async function open({ page }: Editor, workflow: object): Promise<void> {
  await page.goto(`${api.url}/workflow/${(await api.call('POST', '/workflows', workflow)).id}`);
}

/** Counts the CPU time of the page's main thread, in ms, which other load on the machine hardly changes. */
async function stopwatch(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  };
}

/** Every node is in sight and has a result. One of them follows the pointer, which moves once for each frame. */
async function drag(editor: Editor): Promise<string> {
  const { page } = editor;
  const workflow = chain([
    start,
    ...Array.from({ length: Number(flags.nodes) - 1 }, (_, at) => set(`Step ${at}`, 'v')),
  ]);
  workflow.nodes.forEach((each, at) => (each.position = [(at % COLUMNS) * 224, Math.floor(at / COLUMNS) * 160]));
  await open(editor, workflow);
  await editor.runs(() => editor.press('Run workflow'));
  const dragged = editor.node(workflow.nodes[workflow.nodes.length >> 1]!.name);
  await dragged.hover();
  await page.mouse.down();
  const { x, y } = (await dragged.boundingBox())!;
  const worked = await stopwatch(page);
  const frames = await page.evaluate(
    async ([left, top, moves]) => {
      const times: number[] = [];
      for (let move = 0; move <= moves; move++) {
        const at = { clientX: left + 150 * Math.sin(move / 20), clientY: top + move };
        dispatchEvent(new MouseEvent('mousemove', { ...at, view: window, buttons: 1 }));
        times.push(await new Promise(requestAnimationFrame));
      }
      return times.slice(1).map((time, index) => time - times[index]!);
    },
    [x, y, MOVES] as const,
  );
  const work = (await worked()) / MOVES;
  await page.mouse.up();
  if ((await dragged.boundingBox())!.y < y + MOVES / 2) throw new Error('The node did not follow the pointer');
  const [median, slow] = [0.5, 0.95].map((share) => quantile(frames, share).toFixed(1));
  return `Dragging on ${flags.nodes} nodes: a frame takes ${median} ms, and ${slow} ms at p95, with ${work.toFixed(1)} ms of work in the page`;
}

/** From the double click to the rows on screen, in a page that has read none of the data. */
async function openOutput(editor: Editor): Promise<string> {
  const jsCode = `return Array.from({ length: ${flags.items} }, (_, id) => ({ json: { id, name: 'Member ' + id, email: id + '@example.com' } }))`;
  await open(editor, chain([start, node('Items', 'code', 2, { jsCode })]));
  await editor.runs(() => editor.press('Run workflow'));
  await editor.page.reload();
  await editor.stands('Items', 'ran');
  const began = performance.now();
  await editor.node('Items').dblclick();
  await editor.sees('Member 49', editor.pane('Output'));
  return `Opening ${flags.items} items: ${Math.round(performance.now() - began)} ms`;
}

/** The calls of an open overview, an open list, and a search that never ends. A user's browser is on another machine. */
async function watch(signal: AbortSignal): Promise<void> {
  let [since, cursor] = [0, ''];
  const every = async (ms: number, read: () => Promise<unknown>) => {
    while (!signal.aborted) await read().then(() => sleep(ms));
  };
  await Promise.all([
    every(2000, async () => (since = (await api.call('GET', `/overview?since=${since}`)).now - 8000)),
    every(2000, () => api.call('GET', '/executions?manual=false&limit=50')),
    every(0, async () => {
      const { nextCursor } = await api.call('GET', `/executions?manual=false&field=body.id=none${cursor}`);
      cursor = nextCursor ? `&cursor=${nextCursor}` : '';
    }),
  ]);
}

async function ingest(watched: boolean): Promise<number> {
  const ending = new AbortController();
  const watching = watched ? watch(ending.signal) : undefined;
  const { perSecond } = JSON.parse(
    await runCheck('bench/run.mjs', api, [`--seconds=${flags.seconds}`, '--warmup=2', 'ingest']),
  );
  ending.abort();
  await watching;
  return perSecond;
}

{
  await using browser = await openBrowser();
  const context = await browser.newContext({ viewport: { width: 1920, height: 1080 } });
  const editor = await Editor.signedIn(context, api.url, api.key);
  console.log(await drag(editor));
  console.log(await openOutput(editor));
}
const rates = { alone: [] as number[], watched: [] as number[] };
for (let round = 0; round < Number(flags.rounds); round++) {
  // Each goes first in turn, as the store grows.
  for (const watched of round % 2 ? [true, false] : [false, true])
    rates[watched ? 'watched' : 'alone'].push(await ingest(watched));
}
if (rates.alone.length > 0) {
  const [alone, watched] = [quantile(rates.alone, 0.5), quantile(rates.watched, 0.5)];
  console.log(
    `ingest: ${alone} a second alone, and ${watched} while watched (${((watched / alone - 1) * 100).toFixed(1)}%)`,
  );
}
