import cluster from 'node:cluster';
import { type Config, variableOf } from '@millrace/config';
import { Child } from '@millrace/servers';
import { MAIN } from '../installation.ts';
import type { Role } from '../services/index.ts';
import { nextReport } from './reports.ts';
import type { Duty } from './supervisor.ts';

/** The settings that the supervisor may have made up. Members read the rest from the environment, as it did. */
const PASSED_ON = ['apiKey', 'encryptionKey', 'mongoUrl', 'natsUrl'] as const;

// Gateways share one listening socket and accept from it themselves, so no connection passes through the supervisor.
cluster.schedulingPolicy = cluster.SCHED_NONE;

export function members(
  role: Role,
  count: number,
  config: Config,
  onReady?: (setupLink: string | undefined) => void,
): Duty[] {
  const environment = Object.fromEntries(PASSED_ON.map((name) => [variableOf(name), config[name]]));
  return Array.from({ length: count }, (_, index): Duty => {
    const replica = index + 1;
    return {
      service: role,
      replica,
      launch() {
        cluster.setupPrimary({ exec: MAIN, args: ['member', role, String(replica)], serialization: 'advanced' });
        // The child's own listener deals with what the worker repeats here.
        return new Child(cluster.fork(environment).on('error', () => {}).process);
      },
      async ready(child) {
        const how = await Promise.race([
          nextReport(child.process, 'ready').then(({ setupLink }) => void onReady?.(setupLink)),
          child.ended,
        ]);
        if (how) throw new Error(`${role}-${replica} did not start (${how})`);
      },
    };
  });
}
