import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { expect, jest, test } from '@jest/globals';
import { MINIO_LOGIN, startMinio } from '@millrace/servers/testing';
import { runCheck } from '../harness/check.ts';
import { Client } from '../harness/client.ts';
import { ROOT, startMillrace } from '../harness/instance.ts';
import { set } from '../harness/workflows.ts';
import { Servers } from './servers.ts';

jest.setTimeout(900_000);

const FLOW = ['order', 'settings', 'loops', 'linking', 'subworkflows', 'waiting', 'errors'];

test('the flow cases pass on two shards, three NATS nodes with TLS, and S3, and events go on without one node', async () => {
  await using held = new AsyncDisposableStack();
  const servers = await Servers.in(held);
  const [mongo, nats, minio] = await Promise.all([servers.shardedMongo(), servers.natsCluster(), startMinio()]);
  held.defer(() => minio.stop());
  Object.assign(process.env, MINIO_LOGIN);
  const s3 = held.adopt(new S3({ endpoint: minio.url, forcePathStyle: true, region: 'us-east-1' }), (client) =>
    client.destroy(),
  );
  await s3.createBucket({ Bucket: 'blobs' });
  const millrace = held.use(
    await startMillrace(['cluster'], {
      MONGO_URL: mongo.url,
      ...nats.settings,
      S3_BUCKET: 'blobs',
      S3_ENDPOINT: minio.url,
    }),
  );

  const client = new Client(millrace.url);
  const workflow = await client.publish([set('Length', '={{ $json.body.text.length }}')], { responseMode: 'lastNode' });
  const text = Array.from({ length: 20_000 }, () => crypto.randomUUID()).join('');
  expect((await workflow.send({ text })).body).toEqual({ v: String(text.length) });
  expect((await s3.listObjectsV2({ Bucket: 'blobs' })).KeyCount).toBeGreaterThan(0);

  const folders = FLOW.map((name) => join(ROOT, 'test/conformance/cases', name));
  expect(await runCheck('conformance/run.mjs', millrace.api, folders)).toContain(' 0 failed');
  expect([await mongo.shardsWith('executions'), await mongo.shardsWith('records')]).toEqual([2, 2]);

  await nats.children[0]!.kill();
  expect((await workflow.send({ text: 'abc' })).body).toEqual({ v: '3' });
});
