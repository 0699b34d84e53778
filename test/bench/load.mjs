import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export const event = (id) => ({
  body: {
    id,
    collection: 'appointments',
    _event: 'updated',
    status: 'completed',
    startsAt: '2027-03-01T09:30:00Z',
    notes: 'Follow-up visit; bring the previous results. '.repeat(8),
    member: { id: `m${id}`, firstName: 'Ada', lastName: 'Example', email: `Member${id}@Example.com` },
    _diff: { status: { old: 'booked', new: 'completed' } },
    _old: { id, status: 'booked', startsAt: '2027-03-01T09:30:00Z' },
  },
  isRight: (reply) => reply.id === id && reply.to === `member${id}@example.com`,
});

export function post(url, agent, body, headers) {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', agent, headers: { 'content-type': 'application/json', ...headers } };
    const request = http.request(url, { ...options, timeout: 120_000 }, (response) => {
      let text = '';
      response.on('data', (chunk) => (text += chunk));
      response.on('end', () => resolve({ status: response.statusCode, text }));
    });
    request.on('timeout', () => request.destroy(new Error('no answer in 120 s')));
    request.on('error', reject).end(body);
  });
}

let id = Math.floor(Math.random() * 1e6);

/** `request(id)` gives `{body, isRight}`, and may give a `url` of its own and `headers(text)`. */
function senderTo(url, request) {
  const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 4096 });
  const tally = { latencies: [], refused: 0, wrong: 0 };
  async function send(dueAt) {
    const { body, isRight, headers, url: target = url } = request(++id);
    const text = JSON.stringify(body);
    const sent = dueAt ?? performance.now();
    const reply = await post(target, agent, text, headers?.(text));
    if (reply.status === 429 || reply.status === 503) tally.refused++;
    else if (reply.status !== 200 || !isRight(JSON.parse(reply.text))) tally.wrong++;
    else tally.latencies.push(performance.now() - sent);
  }
  return { send, end: () => (agent.destroy(), tally) };
}

/** Each connection sends its next request when it has its answer. */
export async function load(url, { request, connections }, seconds) {
  const { send, end } = senderTo(url, request);
  const deadline = Date.now() + seconds * 1000;
  const client = async () => {
    while (Date.now() < deadline) await send();
  };
  await Promise.all(Array.from({ length: connections }, client));
  return end();
}

/** Requests come at a fixed rate, whatever the answers do. Each is timed from when it was due. */
export async function steadyLoad(url, { request, perSecond }, seconds) {
  const { send, end } = senderTo(url, request);
  const began = performance.now();
  const open = new Set();
  for (let count = 0; count < perSecond * seconds; count++) {
    const dueAt = began + (count * 1000) / perSecond;
    if (dueAt > performance.now()) await sleep(Math.max(dueAt - performance.now(), 0));
    const sending = send(Math.min(dueAt, performance.now())).then(() => open.delete(sending));
    open.add(sending);
  }
  await Promise.all(open);
  return end();
}

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
}
