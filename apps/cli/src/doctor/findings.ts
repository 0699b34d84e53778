import { opensKeyCheck } from '@millrace/catalog';
import type { Settings } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { FORMAT_VERSION } from '@millrace/journal';
import type { NatsFacts } from '@millrace/messaging/nats';
import type { MongoFacts } from '@millrace/storage';

const OLDEST_MONGO = '7.0';
const OLDEST_NATS = '2.9';
const SMALLEST_MESSAGE_LIMIT = 1024 * 1024;
/** Timers, and the order of events from different gateways, are only as exact as the clocks. */
const MOST_SKEW_MS = 250;
const LEAST_FREE_BYTES = 1024 ** 3;

export interface Finding {
  level: 'ok' | 'warning' | 'problem';
  text: string;
}

/** `remedy` is said only when something is wrong. */
function finding(isRight: boolean, fact: string, otherwise: Finding['level'], remedy: string): Finding {
  return isRight ? { level: 'ok', text: fact } : { level: otherwise, text: `${fact}. ${remedy}` };
}

function isAtLeast(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}

export function settingsFindings({ host, publicUrl, apiKey, encryptionKey, mongoUrl }: Settings): Finding[] {
  const isReachable = !/^(127\.|localhost$|::1$)/.test(host);
  const keyLength = (name: string, key: string | undefined): Finding[] =>
    key === undefined
      ? []
      : [
          finding(
            key.length >= 24,
            `${name} has ${key.length} characters`,
            'warning',
            'Use 24 or more, such as from "openssl rand -hex 32"',
          ),
        ];
  return [
    finding(
      !isReachable || publicUrl !== undefined,
      `The public URL is ${publicUrl ?? 'unset'}`,
      'warning',
      'Set MILLRACE_PUBLIC_URL, or resume URLs will name this machine',
    ),
    ...keyLength('MILLRACE_API_KEY', apiKey),
    ...keyLength('MILLRACE_ENCRYPTION_KEY', encryptionKey),
    ...(mongoUrl && !encryptionKey
      ? [
          finding(
            false,
            'MILLRACE_ENCRYPTION_KEY is unset',
            'warning',
            'Give every service that shares the database the same one',
          ),
        ]
      : []),
  ];
}

export function diskFindings(folder: string, freeBytes: number): Finding[] {
  const fact = `${folder} has ${(freeBytes / 1024 ** 3).toFixed(1)} GiB free`;
  return [finding(freeBytes >= LEAST_FREE_BYTES, fact, 'warning', 'Make room, or lower MILLRACE_RETENTION_DAYS')];
}

export function mongoFindings({ version, kind, members, skewMs, format = FORMAT_VERSION }: MongoFacts): Finding[] {
  return [
    finding(
      isAtLeast(version, OLDEST_MONGO),
      `MongoDB is ${version}`,
      'problem',
      `Upgrade it to ${OLDEST_MONGO} or later`,
    ),
    kind === 'replica set'
      ? finding(
          members >= 3,
          `Its replica set has ${members} member(s) with data`,
          'warning',
          'Run three, or a lost disk loses acknowledged events',
        )
      : finding(
          kind !== 'standalone',
          `It is a ${kind}`,
          'problem',
          'Start it with --replSet and initiate the set, or a read can see what a crash then loses',
        ),
    finding(
      format === FORMAT_VERSION,
      `The database has format ${format}`,
      'problem',
      `This release reads format ${FORMAT_VERSION}: upgrade Millrace`,
    ),
    finding(
      Math.abs(skewMs) <= MOST_SKEW_MS,
      `Its clock differs from this one by ${skewMs} ms`,
      'warning',
      'Synchronise both with NTP',
    ),
  ];
}

export function keyFindings(keyCheck: string | undefined, { encryptionKey, otherEncryptionKeys }: Settings): Finding[] {
  if (!keyCheck || !encryptionKey) return [];
  const fits = opensKeyCheck(
    new Cipher(encryptionKey, otherEncryptionKeys),
    (JSON.parse(keyCheck) as { sealed: string }).sealed,
  );
  return [
    finding(
      fits,
      `MILLRACE_ENCRYPTION_KEY is ${fits ? '' : 'not '}the key of this database`,
      'problem',
      'Set the right one',
    ),
  ];
}

function streamFindings({ stream, isClustered }: NatsFacts, wanted: number, installation?: string): Finding[] {
  const fact = `NATS is ${isClustered ? 'a cluster' : 'one server'}, and the stream is to have ${wanted} replica(s)`;
  const copies = isClustered
    ? finding(wanted >= 3, fact, 'warning', 'Set MILLRACE_NATS_REPLICAS=3, or steps stall while one server is down')
    : finding(wanted === 1, fact, 'problem', 'Add servers, or lower MILLRACE_NATS_REPLICAS');
  if (!stream) return [copies];
  const isOwn = !stream.installation || !installation || stream.installation === installation;
  return [
    copies,
    finding(
      stream.current >= stream.replicas,
      `${stream.current} of its ${stream.replicas} replica(s) are current`,
      'warning',
      'Bring the other servers back',
    ),
    finding(
      isOwn,
      `The stream belongs to ${isOwn ? 'this' : 'another'} database`,
      'problem',
      'Give each installation a NATS account of its own',
    ),
  ];
}

export function natsFindings(facts: NatsFacts, { natsReplicas }: Settings, installation?: string): Finding[] {
  const { version, hasJetStream, largestMessage, memoryLimit } = facts;
  return [
    finding(isAtLeast(version, OLDEST_NATS), `NATS is ${version}`, 'problem', `Upgrade it to ${OLDEST_NATS} or later`),
    finding(hasJetStream, `JetStream is ${hasJetStream ? 'on' : 'off'}`, 'problem', 'Start NATS with --jetstream'),
    finding(
      largestMessage >= SMALLEST_MESSAGE_LIMIT,
      `A message may have ${largestMessage} bytes`,
      'problem',
      'Set max_payload to 1MB or more',
    ),
    finding(
      memoryLimit !== 0,
      `The account may ${memoryLimit === 0 ? 'not ' : ''}keep a stream in memory`,
      'problem',
      'Raise its max_mem',
    ),
    ...streamFindings(facts, natsReplicas, installation),
  ];
}
