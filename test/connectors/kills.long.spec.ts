import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { IMAP, startNats, startServer } from '@millrace/servers/testing';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { CLUSTER } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { node, set } from '../harness/workflows.ts';
import { until } from '../lib/api.mjs';
import { imapLogin, mailText, openInbox } from './mailboxes.ts';
import { portOf, Rig, sharedServer } from './rig.ts';

const MAILS = 1000;
const MESSAGES = 10_000;
const ROUNDS = 10;
const LIMIT_MS = 15 * 60_000;

const rig = new Rig(sharedInstance(CLUSTER));
const imap = sharedServer(() => startServer(IMAP));
const nats = sharedServer(startNats);

async function publish(trigger, value) {
  const id = await rig.client.save([trigger, set('Number', value, 'number')]);
  await rig.client.api('POST', `/workflows/${id}/publish`);
  const count = async (query = '') =>
    (await rig.client.api('GET', `/executions/count?workflowId=${id}${query}`)).body.count;
  const numbers = async () =>
    (await rig.client.executionsOf(id, { includeData: true }))
      .map(({ data }) => data.resultData.runData.Number[0].data.main[0][0].json.v)
      .sort((a, b) => a - b);
  return { count, numbers };
}

async function kill(name: string): Promise<void> {
  const pid = await rig.millrace().pid(name);
  process.kill(pid, 'SIGKILL');
  await until(
    `${name} is back`,
    60,
    async () =>
      (await rig
        .millrace()
        .pid(name)
        .catch(() => pid)) !== pid,
  );
}

test(
  'each of 1,000 mails and 10,000 messages has one execution, while orchestrators and workers are killed',
  async () => {
    using inbox = await openInbox(imap(), 'desk');
    await using connection = await connect({ servers: nats().url });
    const manager = await jetstreamManager(connection);
    await manager.streams.add({ name: 'events', subjects: ['events'] });
    const mails = await publish(
      node('Mail', 'emailReadImap', 2.1, {}, await rig.credential('imap', imapLogin(imap(), 'desk'))),
      '={{ $json.subject }}',
    );
    const account = await rig.credential('nats', { host: '127.0.0.1', port: portOf(nats()) });
    const messages = await publish(
      { ...node('Stream', '', 1, { stream: 'events', consumer: 'millrace' }, account), type: 'millrace.natsTrigger' },
      '={{ $json.data }}',
    );

    const numbers = (count: number, round = 0) => Array.from({ length: count }, (_, at) => round * count + at);
    for (let round = 0; round < ROUNDS; round++) {
      const before = await messages.count();
      const arriving = Promise.all([
        ...numbers(MESSAGES / ROUNDS, round).map((n) =>
          manager.jetstream().publish('events', String(n), { timeout: 60_000 }),
        ),
        ...numbers(MAILS / ROUNDS, round).map((n) => inbox.deliver(mailText(String(n)))),
      ]);
      // Both orchestrators, so the one that holds the triggers dies, and in the middle of its work.
      await until('the triggers are at work', 120, async () => (await messages.count()) > before, 10);
      await sleep(Math.random() * 200);
      await Promise.all(['orchestrator-1', 'orchestrator-2', `worker-${1 + (round % 2)}`].map(kill));
      await arriving;
    }

    await until(
      'all is acknowledged and done',
      600,
      async () => {
        const { num_pending: pending, num_ack_pending: held } = await manager.consumers.info('events', 'millrace');
        const unfinished = await Promise.all(
          [mails, messages].map(async ({ count }) => (await count()) - (await count('&status=success'))),
        );
        return pending + held + (await inbox.unread()) + unfinished[0] + unfinished[1] === 0;
      },
      1000,
    );
    expect(await mails.numbers()).toEqual(numbers(MAILS));
    expect(await messages.numbers()).toEqual(numbers(MESSAGES));
  },
  LIMIT_MS,
);
