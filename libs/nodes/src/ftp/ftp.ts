import { defineCredential, field } from '@millrace/node-kit';
import { type FileServer, IDLE_LIMIT_MS, type Turns } from './file-server.ts';

export const ftpCredential = defineCredential({
  name: 'ftp',
  displayName: 'FTP',
  fields: {
    host: field.required('Host'),
    port: field.number('Port', 21),
    username: field.text('User'),
    password: field.secret('Password'),
    secure: field.flag('Explicit TLS (FTPS)'),
  },
  connector: {
    async open({ host, port, username, password, secure }, network): Promise<Turns> {
      const { Client } = await import('basic-ftp');
      // Data goes only to the address that passed the guard, whatever the server names.
      const client = new Client(IDLE_LIMIT_MS, { allowSeparateTransferHost: false });
      const logIn = async (): Promise<void> => {
        const login = { user: username || 'anonymous', password, secure, secureOptions: { host } };
        await client.access({ host: await network.resolve(host), port, ...login }).catch((error: unknown) => {
          client.close();
          throw error;
        });
      };
      const server: FileServer = {
        list: async (folder) =>
          (await client.list(folder)).map(({ isDirectory, isSymbolicLink, name, size, modifiedAt }) => ({
            type: isDirectory ? 'd' : isSymbolicLink ? 'l' : '-',
            name,
            size,
            modifyTime: modifiedAt?.toISOString() ?? null,
          })),
        download: (path, into) => client.downloadTo(into, path),
        upload: (path, content) => client.uploadFrom(content, path),
        rename: (from, to) => client.rename(from, to),
        removeFile: (path) => client.remove(path),
        removeFolder: (path) => client.removeEmptyDir(path),
        makeFolder: (path) => client.send(`MKD ${path}`),
      };
      await logIn();
      let last: Promise<unknown> = Promise.resolve();
      return {
        take(task) {
          const turn = last.then(() => (client.closed ? logIn() : undefined)).then(() => task(server));
          last = turn.catch(() => {});
          return turn;
        },
        close: () => client.close(),
      };
    },
    close: (turns) => turns.close(),
  },
});
