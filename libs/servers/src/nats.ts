import { unpackDebianPackage } from './debian.ts';
import { LOOPBACK, type ServerKind, untilGreeted } from './server.ts';

export const NATS: ServerKind = {
  program: {
    name: 'nats',
    executable: 'usr/sbin/nats-server',
    tools: ['apt-get'],
    install: (aptGet, folder) => unpackDebianPackage(aptGet, 'nats-server', folder),
    advice: 'Install nats-server 2.9 or later, or set MILLRACE_NATS_URL',
  },
  image: 'nats:2.10',
  arguments: ({ host, port, folder }) => ['--jetstream', `--addr=${host}`, `--port=${port}`, `--store_dir=${folder}`],
  url: (port) => `nats://${LOOPBACK}:${port}`,
  probe: untilGreeted,
};
