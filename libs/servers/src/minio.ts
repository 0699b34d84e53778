import { fromCondaForge } from './conda.ts';
import { LOOPBACK, type ServerKind } from './server.ts';

/** The login that MinIO has unless it is given another. */
export const MINIO_LOGIN = { AWS_ACCESS_KEY_ID: 'minioadmin', AWS_SECRET_ACCESS_KEY: 'minioadmin' };

/** An S3-compatible server, for tests. */
export const MINIO: ServerKind = {
  program: {
    name: 'minio',
    executable: 'bin/minio',
    ...fromCondaForge('minio-server'),
    advice: 'Install MinIO or micromamba',
  },
  image: 'minio/minio',
  arguments: ({ host, port, folder }) => [
    'server',
    '--quiet',
    `--address=${host}:${port}`,
    `--console-address=${host}:0`,
    `${folder}/objects`,
  ],
  url: (port) => `http://${LOOPBACK}:${port}`,

  async probe(port) {
    const { ok } = await fetch(`http://${LOOPBACK}:${port}/minio/health/cluster`);
    if (!ok) throw new Error('It cannot take writes yet');
  },
};
