import { createHmac } from 'node:crypto';
import { fill } from '../../lib/api.mjs';
import { processesUnder } from '../cpu.mjs';
import { event, load, percentile, steadyLoad } from '../load.mjs';
import { shown } from '../table.ts';
import { deploy, type Line, MILLRACE, ms, on, peak, rate, requireRight, timed, workload } from './bench.ts';

const WORKFLOWS = 5000;
const SOAK_MINUTES = 20;

export async function* latency(): AsyncGenerator<Line> {
  const alone = (url: string) => peak(url, { connections: 1, warmup: 5 });
  const n8n = await on('n8n', async (api) => alone(await deploy(api, workload('respond'))));
  for (const server of MILLRACE) {
    const { one, half, p99 } = await on(server, async (api) => {
      const url = await deploy(api, workload('respond'));
      const perSecond = (await peak(url, { warmup: 5 })).perSecond / 2;
      const tally = await steadyLoad(url, { request: event, perSecond }, 10);
      requireRight(tally);
      return { half: perSecond, p99: percentile(tally.latencies, 0.99), one: (await alone(url)).p50 };
    });
    yield {
      what: `One connection, ${server}`,
      measured: `p50 ${ms(one)}; n8n ${ms(n8n.p50)}`,
      goal: "a third of n8n's",
      isMet: one < n8n.p50 / 3,
    };
    yield {
      what: `Steady half of peak, ${server}`,
      measured: `p99 ${ms(p99)} at ${rate(half)}`,
      goal: '50 ms',
      isMet: p99 < 50,
    };
  }
}

const sign = (text: string) => `sha256=${createHmac('sha256', 'secret').update(text).digest('hex')}`;

const OPTIONS = {
  'Header authentication': {
    auth: ['headerAuth', 'httpHeaderAuth', { name: 'x-key', value: 'secret' }],
    headers: () => ({ 'x-key': 'secret' }),
  },
  Signature: {
    auth: ['signature', 'webhookSignature', { scheme: 'github', secrets: ['secret'] }],
    headers: (text: string) => ({ 'x-hub-signature-256': sign(text) }),
  },
  'Idempotency key': { headers: () => ({ 'idempotency-key': crypto.randomUUID() }) },
  'Concurrency key, 10,000 of them': { settings: { concurrencyKey: '={{ $json.body.id % 10000 }}' } },
};

function respondWith({ auth, settings }: { auth?: unknown[]; settings?: object }) {
  const definition = workload('respond');
  definition.workflows.main.settings = settings;
  if (!auth) return definition;
  const [authentication, type, data] = auth;
  const [trigger] = definition.workflows.main.nodes;
  Object.assign(trigger.parameters, { authentication });
  trigger.credentials = { [type]: { id: '@@CREDENTIAL:key@@', name: 'key' } };
  return { ...definition, credentials: { key: { type, data } } };
}

export async function* options(): AsyncGenerator<Line> {
  for (const server of MILLRACE) {
    yield* await on(server, async (api) => {
      const plain = (await peak(await deploy(api, respondWith({})), { warmup: 8 })).perSecond;
      const lines: Line[] = [];
      for (const [name, option] of Object.entries(OPTIONS)) {
        const request = (id: number) => ({ ...event(id), headers: option.headers });
        const { perSecond } = await peak(await deploy(api, respondWith(option)), { request, warmup: 2, seconds: 4 });
        lines.push({
          what: `${name}, ${server}`,
          measured: `${rate(perSecond)}; plain ${rate(plain)}`,
          goal: 'half of plain',
          isMet: perSecond >= plain / 2,
        });
      }
      return lines;
    });
  }
}

export async function* workflows(): AsyncGenerator<Line> {
  for (const server of MILLRACE) {
    yield* await on(server, async (api) => {
      const one = (await peak(await deploy(api, workload('respond')), { warmup: 8 })).perSecond;
      const { main } = workload('respond').workflows;
      const ids: string[] = [];
      const publishNext = async (first: number) => {
        for (let at = first; at < WORKFLOWS; at += 100) {
          ids[at] = (
            await api.call('POST', '/workflows', {
              name: `w${at}`,
              settings: {},
              ...fill(main, { '@@PATH@@': `w${at}` }),
            })
          ).id;
          await api.call('POST', `/workflows/${ids[at]}/publish`);
        }
      };
      await Promise.all(Array.from({ length: 100 }, (_, first) => publishNext(first)));
      const request = (id: number) => ({ ...event(id), url: `${api.url}/webhook/w${id % WORKFLOWS}` });
      // Each workflow is loaded when it is first called.
      for (let called = 0; called < WORKFLOWS;)
        called += (await load('', { request, connections: 64 }, 6)).latencies.length;
      const { perSecond } = await peak('', { request });
      const publishing = await timed(() => api.call('POST', `/workflows/${ids[0]}/publish`));
      return [
        {
          what: `5,000 workflows, ${server}`,
          measured: `${rate(perSecond)}; one ${rate(one)}`,
          goal: 'half of one',
          isMet: perSecond >= one / 2,
        },
        {
          what: `Publishing one of them, ${server}`,
          measured: ms(publishing),
          goal: '100 ms',
          isMet: publishing < 100,
        },
      ];
    });
  }
}

export async function* soak(): AsyncGenerator<Line> {
  yield await on('cluster', async (api) => {
    const url = await deploy(api, workload('respond'));
    const perSecond = (await peak(url, { warmup: 5 })).perSecond / 2;
    const minutes = [];
    while (minutes.length < SOAK_MINUTES) {
      const tally = await steadyLoad(url, { request: event, perSecond }, 60);
      requireRight(tally);
      const services = processesUnder([process.pid]).filter(({ part }) => /gateway|orchestrator|worker/.test(part));
      minutes.push({
        p50: percentile(tally.latencies, 0.5),
        mb: services.reduce((sum, { residentMb }) => sum + residentMb, 0),
      });
      console.error(JSON.stringify(minutes.at(-1)));
    }
    const [early, late] = [minutes[2], minutes.at(-1)];
    return {
      what: `${SOAK_MINUTES} minutes at ${rate(perSecond)}, cluster`,
      measured: `minute 3: ${shown(early.mb)} MB, p50 ${ms(early.p50)}; minute ${SOAK_MINUTES}: ${shown(late.mb)} MB, p50 ${ms(late.p50)}`,
      goal: 'flat',
      isMet: late.mb < early.mb * 1.15 && late.p50 < early.p50 * 1.5,
    };
  });
}
