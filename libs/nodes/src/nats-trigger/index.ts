import { isUtf8 } from 'node:buffer';
import {
  choice,
  type Json,
  NodeError,
  type NodeType,
  parseJson,
  requiredText,
  type SourceContext,
  text,
  type TriggerEvent,
  withoutExpressions,
} from '@millrace/node-kit';
import type { Consumer, JetStreamApiError, JetStreamManager, JsMsg } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { natsCredential } from './credential.ts';

const BATCH_MESSAGES = 200;
/** How soon the messages that a dead orchestrator held come again. */
const ACK_WAIT_NS = 15e9;
const CONSUMER_NOT_FOUND = 10_014;

interface Parameters {
  stream: string;
  consumer: string;
  subject: string;
  deliverPolicy: 'all' | 'new';
}

type Message = Pick<JsMsg, 'subject' | 'seq' | 'data' | 'headers' | 'time'>;

function dataOf(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** The time tells a message from one of the same number in an earlier stream of the same name. */
function eventOf(stream: string, { subject, seq, data, headers, time }: Message): TriggerEvent {
  const json = {
    subject,
    sequence: seq,
    time: time.toISOString(),
    headers: Object.fromEntries([...(headers ?? [])].map(([name, values]) => [name, values.join(', ')])),
  };
  const key = `${stream}/${seq}/${json.time}`;
  if (isUtf8(data)) return { key, item: { json: { ...json, data: dataOf(Buffer.from(data).toString()) } } };
  return { key, item: async (files) => ({ json, binary: { data: await files.write(data, {}) } }) };
}

async function managerOf(connection: NatsConnection): Promise<JetStreamManager> {
  return (await import('@nats-io/jetstream')).jetstreamManager(connection);
}

async function consumerOf(
  manager: JetStreamManager,
  { stream, consumer, subject, deliverPolicy }: Parameters,
): Promise<Consumer> {
  const wanted = {
    durable_name: consumer,
    ack_policy: 'explicit',
    ack_wait: ACK_WAIT_NS,
    deliver_policy: deliverPolicy,
  } as const;
  const info = await manager.consumers.info(stream, consumer).catch((error: JetStreamApiError) => {
    if (error.code !== CONSUMER_NOT_FOUND) throw error;
    return manager.consumers.add(stream, { ...wanted, filter_subject: subject || undefined });
  });
  const { ack_policy: policy, filter_subject: filter = '' } = info.config;
  if (policy !== 'explicit')
    throw new NodeError(`The consumer "${consumer}" must have the ack policy "explicit", or messages could be lost`);
  if (subject && filter !== subject)
    throw new NodeError(`The consumer "${consumer}" exists, with the subject "${filter}". Choose another name`);
  return manager.jetstream().consumers.get(stream, consumer);
}

async function consume(connection: NatsConnection, context: SourceContext<Parameters>): Promise<void> {
  const { parameters, signal } = context;
  const consumer = await consumerOf(await managerOf(connection), parameters);
  const arrived: JsMsg[] = [];
  let wake = (): void => {};
  let end: Error | undefined;
  const fail = (error: Error | void): void => {
    end ??= error ?? new Error('the connection has closed');
    wake();
  };
  // The consumer's limit on messages without an acknowledgement bounds what waits here.
  const callback = (message: JsMsg): void => {
    arrived.push(message);
    wake();
  };
  const messages = await consumer.consume({ callback, max_messages: BATCH_MESSAGES, abort_on_missing_resource: true });
  void Promise.race([messages.closed(), connection.closed()]).then(fail);
  signal.addEventListener('abort', () => wake());
  try {
    while (!signal.aborted) {
      if (end) throw end;
      const batch = arrived.splice(0, BATCH_MESSAGES);
      if (batch.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      else await context.emit(batch.map((message) => [eventOf(parameters.stream, message)]));
      for (const message of batch) message.ack();
    }
  } finally {
    messages.stop();
    if (!connection.isClosed()) for (const message of arrived) message.nak();
  }
}

export const natsTrigger: NodeType<Parameters> = {
  description: {
    name: 'millrace.natsTrigger',
    displayName: 'NATS JetStream Trigger',
    description: 'Starts one execution for each message of a stream, and then acknowledges it.',
    version: [1],
    properties: withoutExpressions([
      { ...requiredText('stream', 'Stream'), pickList: 'stream' },
      {
        ...requiredText('consumer', 'Durable consumer'),
        description: 'It is created when it is missing. Give each workflow its own.',
      },
      { ...text('subject', 'Subject'), description: 'It may have wildcards. Default: all.' },
      choice('deliverPolicy', 'A new consumer begins with', { all: 'The oldest message', new: 'The next message' }),
    ]),
  },
  credentials: [natsCredential],
  traits: () => ({ credentials: ['nats'] }),
  pickLists: {
    stream: (outside) =>
      outside.withClient(natsCredential, async (connection) =>
        (await Array.fromAsync((await managerOf(connection)).streams.names())).map((name) => ({ name, value: name })),
      ),
  },
  trigger: {
    on: 'stream',
    listen: (context) => context.withClient(natsCredential, (connection) => consume(connection, context)),
    sample: (context) =>
      context.withClient(natsCredential, async (connection) => {
        const { stream, subject } = context.parameters;
        const last = await (await managerOf(connection)).streams.getMessage(stream, { last_by_subj: subject || '>' });
        return last
          ? [
              eventOf(stream, {
                subject: last.subject,
                seq: last.seq,
                data: last.data,
                headers: last.header,
                time: last.time,
              }),
            ]
          : [];
      }),
  },
};
