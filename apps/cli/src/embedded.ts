import { variableOf } from '@millrace/config';
import type { Registry } from 'prom-client';
import { checkedSettings } from './checked-settings.ts';
import { DataFolder } from './data-folder.ts';
import { exampleFor } from './example.ts';
import { greet } from './greeting.ts';
import type { Held } from './lifetime.ts';
import { requireFreePort, serveMetrics } from './listeners.ts';
import { openServices } from './open-services.ts';

/** All three services in this process: on SQLite, or on the MongoDB and NATS that the settings name. */
export async function startEmbedded(held: Held): Promise<void> {
  const settings = await checkedSettings();
  if (!settings.mongoUrl !== !settings.natsUrl)
    throw new Error(
      `Set both ${variableOf('mongoUrl')} and ${variableOf('natsUrl')} or neither, or use "millrace cluster", which starts the other server`,
    );
  let registry: Registry | undefined = undefined;
  await serveMetrics(settings, () => registry);
  await requireFreePort(settings);
  const folder = new DataFolder(settings);
  folder.lock(held);

  const example = settings.mongoUrl ? undefined : exampleFor(folder.file('millrace.sqlite'));
  const services = await openServices(held, {
    roles: ['gateway', 'orchestrator', 'worker'],
    config: folder.config(),
    platform: settings.mongoUrl ? 'cluster' : 'embedded',
    example: example?.directory,
  });
  registry = services.registry;
  example?.markLoaded();
  greet(settings, folder, example, services.setupLink);
}
