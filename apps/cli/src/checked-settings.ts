import { readSettings, type Settings } from '@millrace/config';
import { Outbound } from '@millrace/outbound';

/** Also refuses what only a worker would find bad, before anything has been started. */
export async function checkedSettings(): Promise<Settings> {
  const settings = readSettings(process.env);
  await new Outbound({ allow: settings.egressAllow, maxResponseBytes: 0 }).close();
  return settings;
}
