import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { Sandbox } from '@millrace/sandbox';
import { eventually } from '../harness/client.ts';
import { KEY } from '../harness/instance.ts';
import { Api } from '../lib/api.mjs';
import { Rig } from '../promises/rig.ts';
import { event } from './load.mjs';

// Speed follows from these counts, and they are the same on every machine.

const rig = new Rig();
const EVENTS = 20;
const table = { rows: Array.from({ length: 20 }, (_, n) => ({ sku: `s${n}`, quantity: n, cents: n })) };

const calls = (spy) => spy.mock.calls.length;
const entries = (spy) => spy.mock.calls.flatMap(([batch]) => batch).length;

test.each([
  ['ingest', 1, 0],
  ['respond', 1, 0],
  ['router', 1, 0],
  ['code', 1, 1],
  ['http', 3, 0],
  ['items', 1, 0],
  ['loop', 1, 0],
])(
  'an execution of %s takes %i step(s), a write and a message for each, two more writes, and %i sandbox call(s)',
  async (name, steps, sandboxCalls) => {
    const { gateway, orchestrator, worker, client } = await rig.startAll();
    const definition = JSON.parse(readFileSync(join(import.meta.dirname, `workflows/${name}.json`), 'utf8'));
    const values = await new Api(client.url, KEY).deploy(definition, { '@@MOCK@@': rig.outside.url });
    // A busy machine would end a step at its time slice, or have an execution marked as running.
    const now = Date.now();
    jest.spyOn(Date, 'now').mockReturnValue(now);
    const writes = [gateway, orchestrator, worker].flatMap(({ storage: { executions, records, timers, keys } }) => [
      jest.spyOn(executions, 'insert'),
      jest.spyOn(executions, 'advance'),
      jest.spyOn(executions, 'markRunning'),
      jest.spyOn(records, 'insert'),
      jest.spyOn(timers, 'add'),
      jest.spyOn(keys, 'replace'),
    ]);
    const lanes = jest.spyOn(orchestrator.storage.cells, 'swap');
    const messages = jest.spyOn(orchestrator.bus, 'publishStep');
    const sandbox = [jest.spyOn(Sandbox.prototype, 'runCode'), jest.spyOn(Sandbox.prototype, 'evaluate')];

    const send = (id: number) => client.post(`/webhook/${values['@@PATH@@']}`, { ...event(id).body, ...table });
    await Promise.all(Array.from({ length: EVENTS }, (_, id) => send(id)));
    await eventually(async () => (await client.api('GET', '/executions/count?status=success')).body.count === EVENTS);
    const each = (spies, count) => spies.reduce((sum, spy) => sum + count(spy), 0) / EVENTS;
    expect([each(writes, entries), each([messages], calls), each(sandbox, calls)]).toEqual([
      steps + 2,
      steps,
      sandboxCalls,
    ]);
    expect(each([lanes], calls)).toBeLessThanOrEqual(2);
  },
);
