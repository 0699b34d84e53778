import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Settings } from '@millrace/config';
import { examineNats } from '@millrace/messaging/nats';
import { examineMongo, probeBucket } from '@millrace/storage';
import { Tracing } from '@millrace/telemetry';
import { checkedSettings } from '../checked-settings.ts';
import { oneLine } from '../lifetime.ts';
import { diskFindings, type Finding, keyFindings, mongoFindings, natsFindings, settingsFindings } from './findings.ts';

/** A failure to look is a finding too. */
async function attempt(failure: string, look: () => Promise<Finding[]>): Promise<Finding[]> {
  return look().catch((error: unknown) => [{ level: 'problem', text: `${failure}: ${oneLine(error)}` }]);
}

async function examineDisk({ dataDir }: Settings): Promise<Finding[]> {
  let folder = resolve(dataDir);
  while (!existsSync(folder)) folder = dirname(folder);
  const { bavail, bsize } = await statfs(folder);
  return diskFindings(folder, bavail * bsize);
}

async function examineBucket({ s3Bucket: bucket, s3Endpoint: endpoint }: Settings): Promise<Finding[]> {
  if (!bucket) return [];
  await probeBucket({ bucket, endpoint });
  return [{ level: 'ok', text: `The bucket ${bucket} can be written, read and deleted from` }];
}

async function examineServers(settings: Settings): Promise<Finding[]> {
  const { mongoUrl, natsUrl } = settings;
  let installation: string | undefined;
  const store = await (mongoUrl
    ? attempt('MongoDB does not answer. Check MILLRACE_MONGO_URL', async () => {
        const facts = await examineMongo(mongoUrl);
        ({ installation } = facts);
        return [...mongoFindings(facts), ...keyFindings(facts.keyCheck, settings)];
      })
    : examineDisk(settings));
  if (!natsUrl) return store;
  const queue = await attempt('NATS does not answer. Check MILLRACE_NATS_URL and its TLS settings', async () =>
    natsFindings(await examineNats({ ...settings, natsUrl }), settings, installation),
  );
  return [...store, ...queue];
}

async function examine(): Promise<Finding[]> {
  const settings = await checkedSettings();
  (await import('@millrace/gateway')).proxyTrust(settings.trustedProxies);
  await (await Tracing.fromEnvironment('doctor')).tracer?.close();
  const found = await Promise.all([
    examineServers(settings),
    attempt('The bucket cannot be used. Check MILLRACE_S3_BUCKET and the AWS_* settings', () =>
      examineBucket(settings),
    ),
  ]);
  return [...settingsFindings(settings), ...found.flat()];
}

/** Changes nothing. Gives the exit code, which warnings leave at 0. */
export async function doctor(): Promise<number> {
  const findings = await attempt('The settings are not valid', examine);
  for (const { level, text } of findings) console.log(`${level.padEnd(8)}${text}`);
  return findings.some(({ level }) => level === 'problem') ? 1 : 0;
}
