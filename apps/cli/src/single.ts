import { requireSettings, toConfig } from '@millrace/config';
import { checkedSettings } from './checked-settings.ts';
import { DataFolder } from './data-folder.ts';
import { setupLine } from './greeting.ts';
import type { Held } from './lifetime.ts';
import { requireFreePort, serveHealth, serveMetrics } from './listeners.ts';
import { openServices } from './open-services.ts';
import type { Role, Services } from './services/index.ts';

/** One service, for a container. It writes to the disk only if it is a gateway and has been given no API key. */
export async function startSingle(held: Held, role: Role): Promise<void> {
  const settings = await checkedSettings();
  requireSettings(settings, ['encryptionKey', 'natsUrl', 'mongoUrl']);
  let services: Services | undefined = undefined;
  await serveMetrics(settings, () => services?.registry);
  if (role === 'gateway') await requireFreePort(settings);
  else await serveHealth(settings, () => services?.isConnected() === true && !held.disposed);

  const folder = role === 'gateway' && !settings.apiKey ? new DataFolder(settings) : undefined;
  const config = folder?.config() ?? toConfig(settings, settings.encryptionKey);
  services = await openServices(held, { roles: [role], config, platform: 'cluster' });
  console.log(`The ${role} is ready on port ${settings.port}`);
  if (services.setupLink) console.log(setupLine(services.setupLink));
  if (folder) console.log(`The API key is in ${folder.apiKeySource()}`);
}
