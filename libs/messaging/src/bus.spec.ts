import { EventEmitter, on } from 'node:events';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { poll, retry } from '@millrace/concurrency';
import { toBytes } from '@millrace/journal';
import { startNats, type TestServer } from '@millrace/servers/testing';
import { Log } from '@millrace/telemetry';
import { jetstream } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { type Bus, COMMITTED, InProcessBus, Pattern, type StepLease, type StepMessage } from './index.ts';
import { NatsBus } from './nats/nats-bus.ts';
import { stepSubject } from './nats/wire.ts';

jest.setTimeout(300_000);

let nats: TestServer;
const opened: Bus[] = [];
beforeAll(async () => void (nats = await startNats()));
afterAll(() => nats.stop());
afterEach(async () => {
  for (const bus of opened.splice(0)) {
    await bus.strategy.close();
    await bus.close();
  }
  await nats.wipe();
});

const always = () => true;
const natsBus = (slots: number) => new NatsBus({ natsUrl: nats.url }, slots, new Log('test', 'silent'));
const publish = (bus: Bus, journal: string) => retry(() => bus.publishStep({ journal, seq: 1 }), always);
const gone = (bus: Bus, journal: string) =>
  poll(async () => ((await bus.hasStep(journal, 1)) ? undefined : true), always);

interface Delivery {
  step: StepMessage;
  lease: StepLease;
  answer(verdict: string | Promise<never>): void;
}

/** A worker whose every step stays in hand until the test answers it. */
function worker(bus: Bus) {
  const events = new EventEmitter();
  const deliveries = on(events, 'step');
  const seen: string[] = [];
  opened.push(bus);
  bus.strategy.addHandler(Pattern.step, (step: StepMessage, lease: StepLease) => {
    seen.push(step.journal);
    return new Promise((answer) => events.emit('step', { step, lease, answer }));
  });
  void bus.strategy.listen(() => {});
  return { bus, seen, next: async () => (await deliveries.next()).value[0] as Delivery };
}

describe.each([
  ['in process', (slots: number) => new InProcessBus(slots)],
  ['JetStream', natsBus],
])('%s', (_name, open) => {
  test('a step stays in the queue until its handler says that it is committed', async () => {
    const { bus, next } = worker(open(1));
    await publish(bus, '1');
    const first = await next();
    expect([first.lease.redelivered, await bus.hasStep('1', 1)]).toEqual([false, true]);
    first.answer(Promise.reject(new Error('failed')));
    (await next()).answer('anything else');
    const third = await next();
    expect(third.lease.redelivered).toBe(true);
    third.answer(COMMITTED);
    expect(await gone(bus, '1')).toBe(true);
  });

  test('a step that is published twice is delivered once', async () => {
    const { bus, next, seen } = worker(open(10));
    for (const journal of ['1', '1', '2']) await publish(bus, journal);
    await next();
    await next();
    expect(seen).toEqual(['1', '2']);
  });

  test('a worker takes steps for its free slots only, and none while it drains', async () => {
    const { bus, next, seen } = worker(open(2));
    for (const journal of ['1', '2', '3', '4']) await publish(bus, journal);
    const [first, second] = [await next(), await next()];
    expect(seen).toEqual(['1', '2']);
    first.answer(COMMITTED);
    const third = await next();
    const drained = bus.strategy.drain();
    second.answer(COMMITTED);
    third.answer(COMMITTED);
    await drained;
    await gone(bus, '3');
    expect([seen, await bus.hasStep('4', 1)]).toEqual([['1', '2', '3'], true]);
  });

  test('a request that nobody answers is an outage', async () => {
    const { bus } = worker(open(1));
    await expect(bus.mend('1')).rejects.toMatchObject({ name: 'Outage' });
  });
});

describe('JetStream alone', () => {
  test('after a wipe the stream is made again, and an old step cannot acknowledge a new one', async () => {
    const { bus, next } = worker(natsBus(10));
    await publish(bus, 'old');
    const old = await next();
    await nats.wipe();
    await publish(bus, 'new');
    expect((await next()).step.journal).toBe('new');
    expect(old.lease.isHeld()).toBe(false);
    old.answer(COMMITTED);
    await publish(bus, 'later');
    (await next()).answer(COMMITTED);
    await gone(bus, 'later');
    expect(await bus.hasStep('new', 1)).toBe(true);
  });

  test("a dead worker's step goes to another, and a slow worker's does not", async () => {
    const slow = worker(natsBus(1));
    await publish(slow.bus, 'slow');
    const held = await slow.next();
    const dead = worker(natsBus(1));
    await publish(slow.bus, 'dropped');
    await dead.next();
    await dead.bus.strategy.close();
    const { step, lease } = await worker(natsBus(2)).next();
    expect([step.journal, lease.redelivered, held.lease.isHeld()]).toEqual(['dropped', true, true]);
  });

  test('a step of an unknown format stays in the queue and holds up no other', async () => {
    const { bus, next } = worker(natsBus(1));
    await publish(bus, 'first');
    const first = await next();
    const connection = await connect({ servers: nats.url });
    await jetstream(connection).publish(stepSubject('newer', 1), toBytes({ v: 99, data: {} }));
    await connection.close();
    await publish(bus, 'last');
    first.answer(COMMITTED);
    expect([(await next()).step.journal, await bus.hasStep('newer', 1)]).toEqual(['last', true]);
  });
});
