#!/usr/bin/env node
// Times one workflow's answers while another works off a backlog of 50,000 events: node fairness.mjs --url URL --key KEY
import { parseArgs } from 'node:util';
import { Pool } from 'undici';
import { chain, hook, set } from '../harness/workflows.ts';
import { Api } from '../lib/api.mjs';

const BACKLOG = 50_000;

const { values: flags } = parseArgs({ options: { url: { type: 'string' }, key: { type: 'string' } } });
const api = new Api(flags.url, flags.key);
const pool = new Pool(api.url, { connections: 64 });

async function publish(responseMode, settings) {
  const path = crypto.randomUUID();
  const { id } = await api.call('POST', '/workflows', chain([hook(path, responseMode), set('A', 'a')], settings));
  await api.call('POST', `/workflows/${id}/publish`);
  return { id, send: () => pool.request({ method: 'POST', path: `/webhook/${path}` }).then(({ body }) => body.dump()) };
}

const [flooded, other] = [await publish('onReceived', { paused: true }), await publish('lastNode')];
let sent = 0;
await Promise.all(
  Array.from({ length: 64 }, async () => {
    while (sent++ < BACKLOG) await (sent % 20 === 0 ? Promise.all([flooded.send(), other.send()]) : flooded.send());
  }),
);

async function time(state, goesOn) {
  const times = [];
  while (await goesOn(times.length)) {
    const began = performance.now();
    await other.send();
    times.push(performance.now() - began);
  }
  times.sort((a, b) => a - b);
  const at = (share) => Math.round(times[Math.floor((times.length - 1) * share)]);
  console.log(JSON.stringify({ backlog: state, requests: times.length, p50Ms: at(0.5), p99Ms: at(0.99) }));
}

await time('paused', (count) => count < 500);
await api.call('POST', `/workflows/${flooded.id}/resume`);
const isDraining = async () =>
  (await api.call('GET', `/executions?workflowId=${flooded.id}&limit=1`)).data[0].status !== 'success';
await time('draining', (count) => count % 20 !== 0 || isDraining());
await pool.close();
