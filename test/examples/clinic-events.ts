import { expect } from '@jest/globals';
import { until } from '../lib/api.mjs';
import type { Instance } from '../harness/instance.ts';

export const CREATED = {
  collection: 'appointments',
  _event: 'created',
  id: 'a1',
  member: { email: 'ada@example.com' },
};

export function send({ url }: Instance, event: object): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}/webhook/clinic`, { method: 'POST', headers, body: JSON.stringify(event) });
}

/** Every execution, newest first, once they have all ended. */
export function endedExecutions({ api }: Instance) {
  return until('every execution has ended', 60, async () => {
    const executions = await api.executions({ includeData: 'true' });
    return executions.every(({ stoppedAt }) => stoppedAt) && executions;
  });
}

/** What a first start promises: one event gives a 2xx, and exactly one successful execution. */
export async function expectExampleToRun(millrace: Instance): Promise<void> {
  const response = await send(millrace, CREATED);
  expect(response.status).toBe(200);
  expect(await endedExecutions(millrace)).toMatchObject([{ status: 'success' }]);
}
