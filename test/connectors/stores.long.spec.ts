import { createHash, randomBytes } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { FTP, PASSWORD, REDIS, SFTP, startMinio, startMongo, startServer } from '@millrace/servers/testing';
import { node } from '../harness/workflows.ts';
import { CONTINUE, portOf, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();
const host = '127.0.0.1';

/** Puts 3 MB into a file, has the nodes store and fetch it, and gives the error or the digests before and after. */
async function roundTrip(upload, download) {
  const content = randomBytes(3_000_000);
  const toFile = node('File', 'convertToFile', 1.1, {
    operation: 'toBinary',
    sourceProperty: 'content',
    options: { fileName: 'a.bin' },
  });
  const digest = node('Digest', 'crypto', 1, {
    action: 'hash',
    type: 'SHA256',
    binaryData: true,
    binaryPropertyName: 'copy',
  });
  const { rows, error } = await rig.run(
    [toFile, { ...upload, name: 'Up' }, { ...download, name: 'Down' }, digest],
    [{ content: content.toString('base64') }],
  );
  expect(error ?? rows[0].data).toBe(createHash('sha256').update(content).digest('hex'));
}

describe('MongoDB', () => {
  const server = sharedServer(startMongo);
  const connect = (more = '', name = host) =>
    rig.credential('mongoDb', {
      configurationType: 'connectionString',
      connectionString: `mongodb://${name}:${portOf(server())}/test?${more}`,
    });
  const mongo = async (parameters, settings = {}) =>
    node('Mongo', 'mongoDb', 1.2, { collection: 'things', ...parameters }, { ...(await connect()), ...settings });

  rig.testRecorded('mongodb', 'MONGO', server);

  test('a duplicate fails only its own item', async () => {
    const { rows } = await rig.run(await mongo({ operation: 'insert' }, CONTINUE), [
      { _id: 1 },
      { _id: 1 },
      { _id: 2 },
    ]);
    expect(rows).toEqual([{ _id: 1, id: 1 }, { error: expect.stringMatching(/duplicate key/) }, { _id: 2, id: 2 }]);
  });

  test("an event's text and objects are values, never operators", async () => {
    await rig.run(await mongo({ operation: 'insert', collection: 'users' }), [{ name: 'Ada', role: 'none' }]);
    await rig.run(await mongo({ operation: 'update', collection: 'users', updateKey: 'name' }), [
      { name: { $ne: '' }, role: 'admin' },
    ]);
    const find = await mongo({ collection: 'users', query: '={"name": "{{ $json.name }}"}' });
    expect((await rig.run(find, [{ name: 'x", "name": {"$ne": ""}, "role": "none' }])).rows).toEqual([]);
    expect((await rig.run(find, [{ name: 'Ada' }])).rows).toMatchObject([{ role: 'none' }]);
  });

  test('long integers, decimals and dates keep their value', async () => {
    const values = {
      long: { $toLong: '9223372036854775807' },
      decimal: { $toDecimal: '0.10' },
      date: { $toDate: '2027-01-02T03:04:05.678Z' },
    };
    const query = JSON.stringify([{ $limit: 1 }, { $project: { _id: 0, ...values } }], null, 1);
    await rig.run(await mongo({ operation: 'insert' }), [{ n: 1 }]);
    expect((await rig.run(await mongo({ operation: 'aggregate', query }))).rows).toEqual([
      { long: '9223372036854775807', decimal: '0.10', date: '2027-01-02T03:04:05.678Z' },
    ]);
  });

  test('a wrong login and an option that reads a file are refused', async () => {
    const wrong = await rig.testOf(await connect('', `ada:wrong-secret@${host}`));
    expect(wrong.message).toMatch(/^MongoDB: Authentication failed/);
    expect((await rig.testOf(await connect('tlsCAFile=ca.pem'))).message).toMatch(/tlsCAFile is not supported/);
  });

  describe('when only its name is allowed', () => {
    const strict = sharedRig({ EGRESS_ALLOW: 'localhost' });

    test('the address that the replica set names for its member is not reached', async () => {
      const test = async (query) =>
        strict.testOf(
          await strict.credential('mongoDb', {
            configurationType: 'connectionString',
            connectionString: `mongodb://localhost:${portOf(server())}/?${query}`,
          }),
        );
      expect((await test('directConnection=true')).status).toBe('OK');
      expect((await test('')).status).toBe('Error');
    });
  });
});

describe('Redis', () => {
  const server = sharedServer(() => startServer(REDIS));
  const redis = async (parameters, password = PASSWORD) =>
    node('Redis', 'redis', 1, parameters, {
      ...(await rig.credential('redis', { host, port: portOf(server()), password })),
      ...CONTINUE,
    });

  rig.testRecorded('redis', 'REDIS', server);

  test('250 items are pushed in their order, and a key of another type fails only its item', async () => {
    await rig.run(await redis({ operation: 'set', key: 'text', value: 'a' }));
    const rows = Array.from({ length: 250 }, (_, n) => ({ n: String(n), list: n === 7 ? 'text' : 'queue' }));
    const pushed = await rig.run(
      await redis({ operation: 'push', list: '={{ $json.list }}', messageData: '={{ $json.n }}', tail: true }),
      rows,
    );
    expect(pushed.rows[7].error).toMatch(/WRONGTYPE/);
    expect((await rig.run(await redis({ operation: 'get', key: 'queue' }))).rows[0].propertyName).toEqual(
      rows.toSpliced(7, 1).map(({ n }) => n),
    );
  });

  test('a wrong password and a server that is away fail, and the next call connects again', async () => {
    expect((await rig.run(await redis({}, 'wrong-secret'))).rows[0].error).toMatch(/WRONGPASS/);
    await server().kill();
    expect((await rig.run(await redis({}))).rows[0].error).toMatch(/ECONNREFUSED/);
    await server().restart();
    expect((await rig.run(await redis({}))).rows[0].tcp_port).toBe(portOf(server()));
  });
});

describe.each([
  ['ftp', FTP],
  ['sftp', SFTP],
])('%s', (protocol, kind) => {
  const server = sharedServer(() => startServer(kind));
  const connect = (more = {}) =>
    rig.credential(protocol, { host, port: portOf(server()), username: 'tester', password: PASSWORD, ...more });
  const ftp = async (parameters, login = {}) =>
    node('Files', 'ftp', 1, { protocol, ...parameters }, await connect(login));

  rig.testRecorded(protocol, protocol.toUpperCase(), server);

  test('a file comes back from a new folder as it went, and the folder goes with all that it holds', async () => {
    const path = '/out/deep/é.bin';
    await roundTrip(await ftp({ operation: 'upload', path }), await ftp({ path, binaryPropertyName: 'copy' }));
    expect((await rig.run(await ftp({ operation: 'list', path: '/out', recursive: true }))).rows).toMatchObject([
      { type: 'd' },
      { path, size: 3_000_000 },
    ]);
    await rig.run(await ftp({ operation: 'delete', path: '/out', options: { folder: true, recursive: true } }));
    expect((await rig.run(await ftp({ operation: 'list' }))).rows).toEqual([]);
  });

  test('a missing file, a line break in a path and a wrong password fail', async () => {
    expect((await rig.run(await ftp({ path: '/none.txt' }))).error).toMatch(/^Cannot download \/none.txt: /);
    expect((await rig.run(await ftp({ path: '={{ $json.path }}' }), [{ path: 'a\r\nDELE b' }])).error).toMatch(
      /line break/,
    );
    expect((await rig.run(await ftp({ operation: 'list' }, { password: 'wrong-secret' }))).error).toMatch(
      /530|authentication/,
    );
    if (protocol === 'sftp')
      expect((await rig.testOf(await connect({ hostFingerprint: 'SHA256:other' }))).message).toMatch(
        /verification failed/,
      );
  });

  test('the next call connects again after the server was away', async () => {
    await server().restart();
    expect((await rig.run({ ...(await ftp({ operation: 'list' })), retryOnFail: true })).error).toBeUndefined();
  });
});

describe('S3', () => {
  const server = sharedServer(startMinio);
  const keys = { accessKeyId: 'minioadmin', secretAccessKey: 'minioadmin' };
  const s3 = async (parameters, more = {}) =>
    node(
      'S3',
      's3',
      1,
      parameters,
      await rig.credential('s3', { endpoint: server().url, forcePathStyle: true, ...keys, ...more }),
    );

  rig.testRecorded('s3', 'MINIO', server);

  test('a file comes back as it went, through a copy, with either node', async () => {
    await rig.run(await s3({ resource: 'bucket', name: 'files' }));
    const aws = await rig.credential('aws', { ...keys, customEndpoints: true, s3Endpoint: server().url });
    const download = node('S3', 'awsS3', 2, { bucketName: 'files', fileKey: 'a.bin', binaryPropertyName: 'copy' }, aws);
    await roundTrip(await s3({ operation: 'upload', bucketName: 'files' }), download);
    await rig.run(await s3({ operation: 'copy', sourcePath: '/files/a.bin', destinationPath: '/files/b c.bin' }));
    expect((await rig.run(await s3({ operation: 'getAll', bucketName: 'files' }))).rows.map(({ Key }) => Key)).toEqual([
      'a.bin',
      'b c.bin',
    ]);
  });

  test('a wrong key, a missing bucket and a key that leaves its folder fail', async () => {
    expect(
      (await rig.run(await s3({ resource: 'bucket', operation: 'getAll' }, { secretAccessKey: 'wrong-secret' }))).error,
    ).toMatch(/signature/);
    expect((await rig.run(await s3({ bucketName: 'none', fileKey: 'a' }))).error).toMatch(/bucket does not exist/);
    expect((await rig.run(await s3({ bucketName: 'files', fileKey: 'in/../a' }))).error).toMatch(/cannot be a key/);
  });
});
