import { basename, dirname, join } from 'node:path/posix';
import { PassThrough, Readable } from 'node:stream';
import {
  actOnItems,
  collection,
  fileOf,
  flag,
  type Made,
  messageOf,
  type NodeContext,
  NodeError,
  type NodeType,
  Outage,
  requiredText,
  selector,
  shownWhen,
  type Task,
  text,
} from '@millrace/node-kit';
import { readableOf, withinLimit } from '../files/streams.ts';
import type { Entry, FileServer } from './file-server.ts';
import { ftpCredential } from './ftp.ts';
import { sftpCredential } from './sftp.ts';

interface Parameters {
  protocol: 'ftp' | 'sftp';
  operation: 'download' | 'upload' | 'list' | 'rename' | 'delete';
  path?: string;
  oldPath: string;
  newPath: string;
  binaryPropertyName?: string;
  fileContent?: string;
  recursive?: boolean;
  options: { folder?: boolean; recursive?: boolean; createDirectories?: boolean };
}

const SUCCESS = { json: { success: true } };

/** Each folder comes before what it holds. Links are not followed. */
async function entriesIn(server: FileServer, folder: string, isDeep = false): Promise<(Entry & { path: string })[]> {
  const found = [];
  for (const entry of await server.list(folder)) {
    if (entry.name === '.' || entry.name === '..') continue;
    const path = join(folder, entry.name);
    found.push([{ ...entry, path }], isDeep && entry.type === 'd' ? await entriesIn(server, path, true) : []);
  }
  return found.flat();
}

/** Servers disagree on how to say that a folder exists. One that is still missing fails the next command. */
async function makeFolders(server: FileServer, folder: string): Promise<void> {
  if (dirname(folder) === folder) return;
  await makeFolders(server, dirname(folder));
  await server.makeFolder(folder).catch(() => {});
}

async function act(
  server: FileServer,
  { item, parameters }: Task<Parameters>,
  context: NodeContext<Parameters>,
): Promise<Made> {
  const { path = '', oldPath, newPath, binaryPropertyName: key, options } = parameters;
  switch (parameters.operation) {
    case 'list':
      return (await entriesIn(server, path, parameters.recursive)).map((json) => ({ json }));
    case 'download': {
      const content = new PassThrough();
      // A stream may end well although its transfer has failed, so both must succeed.
      const [file] = await Promise.all([
        context.files.write(withinLimit(content, context.maxFileBytes), { fileName: basename(path) }),
        server.download(path, content).catch((error: Error) => {
          content.destroy(error);
          throw error;
        }),
      ]);
      return { json: item.json, binary: { ...item.binary, [key!]: file } };
    }
    case 'upload': {
      const file = key === undefined ? undefined : fileOf(item, key);
      await makeFolders(server, dirname(path));
      await server.upload(
        path,
        file ? readableOf(file, context.files) : Readable.from([Buffer.from(parameters.fileContent!)]),
      );
      return item;
    }
    case 'rename':
      if (options.createDirectories) await makeFolders(server, dirname(newPath));
      return server.rename(oldPath, newPath).then(() => SUCCESS);
    case 'delete':
      if (!options.folder) return server.removeFile(path).then(() => SUCCESS);
      for (const entry of options.recursive ? (await entriesIn(server, path, true)).reverse() : []) {
        await (entry.type === 'd' ? server.removeFolder(entry.path) : server.removeFile(entry.path));
      }
      return server.removeFolder(path).then(() => SUCCESS);
  }
}

export const ftp: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.ftp',
    displayName: 'FTP',
    description: 'Transfers, lists, renames and deletes files over FTP or SFTP.',
    version: [1],
    properties: [
      selector('protocol', 'Protocol', { ftp: 'FTP', sftp: 'SFTP' }),
      selector('operation', 'Operation', {
        download: 'Download',
        upload: 'Upload',
        list: 'List',
        rename: 'Rename',
        delete: 'Delete',
      }),
      ...shownWhen({ operation: ['download', 'upload', 'delete'] }, [requiredText('path', 'Path')]),
      ...shownWhen({ operation: ['list'] }, [
        requiredText('path', 'Path', '/'),
        flag('recursive', 'Include subfolders'),
      ]),
      ...shownWhen({ operation: ['rename'] }, [requiredText('oldPath', 'From'), requiredText('newPath', 'To')]),
      ...shownWhen({ operation: ['upload'] }, [
        { ...flag('binaryData', 'Send a file of the item', true), noDataExpression: true },
      ]),
      ...shownWhen({ binaryData: [true] }, [requiredText('binaryPropertyName', 'File', 'data')]),
      ...shownWhen({ binaryData: [false] }, [text('fileContent', 'Text')]),
      ...shownWhen({ operation: ['download'] }, [requiredText('binaryPropertyName', 'Output file', 'data')]),
      collection('options', 'Options', [
        ...shownWhen({ '/operation': ['delete'] }, [
          flag('folder', 'It is a folder'),
          flag('recursive', 'With all that it holds'),
        ]),
        ...shownWhen({ '/operation': ['rename'] }, [flag('createDirectories', 'Create missing folders')]),
      ]),
    ],
  },
  credentials: [ftpCredential, sftpCredential],
  traits: ({ protocol }) => ({ effect: true, credentials: [protocol] }),
  run: (context) =>
    actOnItems(context, (task) => {
      const { protocol, operation, path, oldPath, newPath } = task.parameters;
      const paths = path === undefined ? [oldPath, newPath] : [path];
      if (paths.some((each) => each === '' || /[\r\n\0]/.test(each)))
        throw new NodeError('The path is empty, or holds a line break');
      const credential = (protocol === 'ftp' ? ftpCredential : sftpCredential) as typeof ftpCredential;
      return context.withClient(credential, (turns) =>
        turns
          .take((server) => act(server, task, context))
          .catch((error: unknown) => {
            if (error instanceof NodeError || error instanceof Outage) throw error;
            throw new NodeError(`Cannot ${operation} ${paths[0]}: ${messageOf(error)}`);
          }),
      );
    }),
};
