import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Catalog } from '@millrace/catalog';
import { Cipher } from '@millrace/credentials';
import { Outage } from '@millrace/workflow';
import { type Client, eventually } from '../harness/client.ts';
import { call } from '../harness/workflows.ts';
import { Rig, type Service } from '../promises/rig.ts';
import { Provider } from './provider.ts';

const rig = new Rig();
let provider: Provider;
beforeEach(async () => void (provider = await new Provider().start()));
afterEach(() => provider.close());

async function setUp(client: Client, grantType = 'pkce') {
  const { url } = provider;
  const data = {
    grantType,
    authUrl: `${url}/authorize`,
    accessTokenUrl: `${url}/token`,
    clientId: 'app',
    clientSecret: 'shh',
  };
  const { id } = (await client.api('POST', '/credentials', { name: 'Account', type: 'oAuth2Api', data })).body;
  const api = call('Api', `${url}/api`, { authentication: 'genericCredentialType', genericAuthType: 'oAuth2Api' });
  const workflow = await client.publish([{ ...api, credentials: { oAuth2Api: { id } } }], { responseMode: 'lastNode' });
  const consent = async () => {
    const { body } = await client.api('POST', `/credentials/${id}/authorize`);
    return (await fetch(body.url, { redirect: 'manual' })).headers.get('location')!;
  };
  return {
    id,
    consent,
    connect: async () => expect((await fetch(await consent())).status).toBe(200),
    send: workflow.send,
    status: async () => (await workflow.send()).status,
  };
}

/** Each takes one step at a time, so two executions at once are on two workers. */
async function twoWorkers() {
  const { client, worker } = await rig.startAll({ workerSlots: 1 });
  return { client, workers: [worker, await rig.start('worker', { workerSlots: 1 })] };
}

function advanceClock(ms: number) {
  const now = Date.now;
  jest.spyOn(Date, 'now').mockImplementation(() => now() + ms);
}

const tokenOf = ({ catalog }: Service, id: string, send, refused) => catalog.grants.accessToken(id, send, refused);

async function post({ url, headers, body }) {
  const response = await fetch(url, { method: 'POST', headers, body });
  return { status: response.status, headers: {}, body: Buffer.from(await response.text()) };
}

test.each(['authorizationCode', 'pkce'])('%s connects an account, whose tokens nobody is shown', async (grantType) => {
  const { client, gateway } = await rig.startAll();
  const { id, connect, send, status } = await setUp(client, grantType);
  expect((await client.reaches((await send()).id, 'error')).data.resultData.error.message).toContain('not connected');
  await connect();
  await client.api('PATCH', `/credentials/${id}`, { name: 'Renamed' });
  expect([await status(), provider.grants]).toEqual([200, ['authorization_code']]);
  expect(JSON.stringify(await gateway.catalog.credentials.get(id))).not.toContain(provider.access);
  expect((await client.api('GET', `/credentials/${id}`)).body).not.toHaveProperty('grant');
});

test('a state that is changed, used or old connects nothing', async () => {
  const { consent } = await setUp((await rig.start('gateway')).client);
  const refusal = async (url: string) => /not begun|been used|expired/.exec(await (await fetch(url)).text())?.[0];
  const [old, used] = [await consent(), await consent()];
  expect(await refusal(used.replace('state=v1.', 'state=v1.A'))).toBe('not begun');
  expect([await refusal(used), await refusal(used)]).toEqual([undefined, 'been used']);
  advanceClock(11 * 60_000);
  expect([await refusal(old), provider.grants]).toEqual(['expired', ['authorization_code']]);
});

test.each([
  ['pkce', 'refresh_token'],
  ['clientCredentials', 'client_credentials'],
])('with %s, two workers that need a new token at once ask for one', async (grantType, renewal) => {
  const { client, workers } = await twoWorkers();
  const { connect, status } = await setUp(client, grantType);
  if (grantType === 'pkce') await connect();
  else await status();

  for (const round of [1, 2]) {
    provider.access = 'revoked';
    const spies = workers.map(({ catalog }) => jest.spyOn(catalog.grants, 'accessToken').mockClear());
    provider.beforeToken = () => eventually(() => spies.every(({ mock }) => mock.calls.some((given) => given[2])));
    expect(await Promise.all([status(), status()])).toEqual([200, 200]);
    expect(provider.grants.slice(1)).toEqual(Array(round).fill(renewal));
  }
});

test('when a worker dies holding the lease, another waits it out and renews', async () => {
  const { client, workers } = await twoWorkers();
  const { id, connect } = await setUp(client);
  await connect();
  const old = provider.access;
  await new Promise((leased) => void tokenOf(workers[0]!, id, () => new Promise(leased), old));

  const reads = jest.spyOn(workers[1]!.catalog.credentials, 'get');
  const token = tokenOf(workers[1]!, id, post, old);
  await eventually(() => reads.mock.calls.length > 2);
  expect(provider.grants).toEqual(['authorization_code']);
  advanceClock(31_000);
  expect([await token, provider.grants]).toEqual([provider.access, ['authorization_code', 'refresh_token']]);
  expect(provider.access).not.toBe(old);
});

test('a rotated refresh token outlasts a failed write', async () => {
  const { client, worker } = await rig.startAll();
  const { connect, status } = await setUp(client);
  await connect();
  provider.beforeToken = async () =>
    jest.spyOn(worker.catalog.credentials, 'put').mockRejectedValueOnce(new Outage('Away'));
  for (const _round of [1, 2]) {
    provider.access = 'revoked';
    expect(await status()).toBe(200);
  }
});

test('a token that is about to expire is renewed before it is sent', async () => {
  const gateway = await rig.start('gateway');
  const { id, connect } = await setUp(gateway.client);
  await connect();
  advanceClock(3_590_000);
  expect([await tokenOf(gateway, id, post, undefined), provider.grants.at(-1)]).toEqual([
    provider.access,
    'refresh_token',
  ]);
});

test('tokens do not follow a credential to another provider', async () => {
  const { client } = await rig.startAll();
  const { id, connect, status } = await setUp(client);
  await connect();
  await client.api('PATCH', `/credentials/${id}`, {
    isPartialData: true,
    data: { accessTokenUrl: `${provider.url}/other` },
  });
  expect([await status(), provider.grants]).toEqual([500, ['authorization_code']]);
});

test('rotating the encryption key covers the tokens', async () => {
  const gateway = await rig.start('gateway');
  const { id, connect } = await setUp(gateway.client);
  await connect();
  const catalogWith = (cipher: Cipher) => new Catalog(gateway.storage.documents, [], cipher);
  await catalogWith(new Cipher('new', [gateway.config.encryptionKey])).keyCheck.rotate();
  expect(await catalogWith(new Cipher('new')).grants.accessToken(id, post)).toBe(provider.access);
});
