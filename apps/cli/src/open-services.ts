import { setTimeout as sleep } from 'node:timers/promises';
import { collectProcessMetrics } from '@millrace/telemetry';
import { SANDBOX_DIRECTORY } from './installation.ts';
import type { Held } from './lifetime.ts';
import { serve, type Services } from './services/index.ts';

/** Within the 30 s that Kubernetes and the supervisor allow. What is cut short goes on from its last committed step. */
const DRAIN_LIMIT_SECONDS = 25;

async function drainLimit(): Promise<never> {
  await sleep(DRAIN_LIMIT_SECONDS * 1000);
  throw new Error(`Work was still in hand after ${DRAIN_LIMIT_SECONDS} s. It will go on from its last committed step`);
}

export async function openServices(
  held: Held,
  options: Omit<Parameters<typeof serve>[0], 'sandboxDirectory'>,
): Promise<Services> {
  const services = await serve({ ...options, sandboxDirectory: SANDBOX_DIRECTORY });
  held.defer(() => Promise.race([services.close(), drainLimit()]));
  collectProcessMetrics(services.registry);
  return services;
}
