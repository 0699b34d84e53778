import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { readSettings, type Settings } from '@millrace/config';
import { examineNats } from '@millrace/messaging/nats';
import { examineMongo } from '@millrace/storage';
import { oneLine } from '../lifetime.ts';
import { diskFindings, type Finding, mongoFindings, natsFindings, settingsFindings } from './findings.ts';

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

async function examine(): Promise<Finding[]> {
  const settings = readSettings(process.env);
  const { mongoUrl, natsUrl } = settings;
  const found = await Promise.all([
    mongoUrl
      ? attempt('MongoDB does not answer. Check MILLRACE_MONGO_URL', async () =>
          mongoFindings(await examineMongo(mongoUrl)),
        )
      : examineDisk(settings),
    natsUrl
      ? attempt('NATS does not answer. Check MILLRACE_NATS_URL and its TLS settings', async () =>
          natsFindings(await examineNats({ ...settings, natsUrl }), settings),
        )
      : Promise.resolve([]),
  ]);
  return [...settingsFindings(settings), ...found.flat()];
}

/** Changes nothing. Gives the exit code, which warnings leave at 0. */
export async function doctor(): Promise<number> {
  const findings = await attempt('The settings are not valid', examine);
  for (const { level, text } of findings) console.log(`${level.padEnd(8)}${text}`);
  return findings.some(({ level }) => level === 'problem') ? 1 : 0;
}
