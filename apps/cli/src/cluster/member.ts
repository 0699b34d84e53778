import { readSettings, requireSettings, toConfig } from '@millrace/config';
import type { Held } from '../lifetime.ts';
import { openServices } from '../open-services.ts';
import type { Role } from '../services/index.ts';
import type { Report } from './reports.ts';

const report = (message: Report): unknown => process.send!(message);

/** One service under the supervisor. */
export async function startMember(held: Held, role: Role, replica: string): Promise<void> {
  const settings = readSettings(process.env);
  requireSettings(settings, ['encryptionKey', 'natsUrl', 'mongoUrl']);
  const config = toConfig(settings, settings.encryptionKey);
  const { registry, setupLink } = await openServices(held, { roles: [role], config, platform: 'cluster' });
  registry.setDefaultLabels({ service: role, replica });
  process.on('message', () => void registry.getMetricsAsJSON().then((metrics) => report({ kind: 'metrics', metrics })));
  report({ kind: 'ready', setupLink });
}
