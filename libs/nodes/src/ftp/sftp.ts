import { hash } from 'node:crypto';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { defineCredential, field } from '@millrace/node-kit';
import type { SFTPWrapper } from 'ssh2';
import { type FileServer, IDLE_LIMIT_MS, type Turns } from './file-server.ts';

function rightsIn(bits: number): string {
  return ['r', 'w', 'x'].filter((_, at) => bits & (4 >> at)).join('');
}

function serverOn(sftp: SFTPWrapper): FileServer {
  return {
    list: async (folder) =>
      (await promisify(sftp.readdir.bind(sftp))(folder)).map(({ filename, longname, attrs }) => ({
        type: attrs.isDirectory() ? 'd' : attrs.isSymbolicLink() ? 'l' : '-',
        name: filename,
        size: attrs.size,
        modifyTime: new Date(attrs.mtime * 1000).toISOString(),
        accessTime: new Date(attrs.atime * 1000).toISOString(),
        rights: { user: rightsIn(attrs.mode >> 6), group: rightsIn(attrs.mode >> 3), other: rightsIn(attrs.mode) },
        longname,
      })),
    download: (path, into) => pipeline(sftp.createReadStream(path), into),
    upload: (path, content) => pipeline(content, sftp.createWriteStream(path)),
    rename: promisify(sftp.rename.bind(sftp)),
    removeFile: promisify(sftp.unlink.bind(sftp)),
    removeFolder: promisify(sftp.rmdir.bind(sftp)),
    makeFolder: (path) => promisify(sftp.mkdir.bind(sftp))(path),
  };
}

export const sftpCredential = defineCredential({
  name: 'sftp',
  displayName: 'SFTP',
  fields: {
    host: field.required('Host'),
    port: field.number('Port', 22),
    username: field.required('User'),
    password: field.secret('Password'),
    privateKey: field.secret('Private key', { multiline: true }),
    passphrase: field.secret("That key's passphrase"),
    hostFingerprint: {
      ...field.text("The host key's fingerprint"),
      description: 'As `SHA256:…`. When empty, any key is accepted.',
    },
  },
  connector: {
    async open(
      { host, port, username, password, privateKey, passphrase, hostFingerprint },
      network,
      discard,
    ): Promise<Turns> {
      const address = await network.resolve(host);
      const client = new (await import('ssh2')).default.Client();
      client.on('error', discard).on('close', discard);
      client.connect({
        host: address,
        port,
        username,
        password: password || undefined,
        privateKey: privateKey || undefined,
        passphrase: passphrase || undefined,
        keepaliveInterval: IDLE_LIMIT_MS / 3,
        hostVerifier: (key: Buffer) =>
          !hostFingerprint || hostFingerprint.trim() === `SHA256:${hash('sha256', key, 'base64').replace(/=+$/, '')}`,
      });
      try {
        await once(client, 'ready');
        client.setNoDelay(true);
        const server = serverOn(await promisify(client.sftp.bind(client))());
        return { take: (task) => task(server), close: () => client.end() };
      } catch (error) {
        client.destroy();
        throw error;
      }
    },
    close: (turns) => turns.close(),
  },
});
