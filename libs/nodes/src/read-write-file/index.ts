import {
  collection,
  type JsonObject,
  mapItems,
  type NodeContext,
  type NodeDescription,
  NodeError,
  type NodeType,
  type Outputs,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { withPlainBrackets } from '../disk/pattern.ts';
import { readMatching } from '../disk/reading.ts';
import { writeFiles, type WriteParameters, writeProperties } from '../disk/writing.ts';

interface ReadParameters {
  fileSelector: string;
  options: { dataPropertyName?: string; fileName?: string; fileExtension?: string; mimeType?: string };
}

type Parameters = { operation: 'read' | 'write' } & ReadParameters & WriteParameters;

const description: NodeDescription = {
  name: 'n8n-nodes-base.readWriteFile',
  displayName: 'Read/Write Files from Disk',
  description: 'Reads and writes files in the folders that MILLRACE_FILE_FOLDERS names.',
  version: [1, 1.1],
  properties: [
    selector('operation', 'Operation', { read: 'Read files', write: 'Write a file' }),
    ...shownWhen({ operation: ['read'] }, [
      { ...requiredText('fileSelector', 'Path'), description: 'It may have `*`, `?`, `**` and `{a,b}`.' },
      collection('options', 'Options', [
        text('dataPropertyName', 'Put the file under', 'data'),
        text('fileName', 'File name'),
        text('fileExtension', 'File extension'),
        text('mimeType', 'Media type'),
      ]),
    ]),
    ...shownWhen({ operation: ['write'] }, writeProperties),
  ],
};

export const readWriteFile: NodeType<Parameters> = {
  description,
  traits: () => ({ effect: true }),
  run: (context) => (context.typed.operation === 'write' ? writeFiles(context) : readFiles(context)),
};

function readFiles(context: NodeContext<ReadParameters>): Promise<Outputs> {
  return mapItems(context, async (_item, { fileSelector, options: { dataPropertyName, ...details } }) => {
    const found = await readMatching(context, withPlainBrackets(fileSelector));
    if (found.length === 0) {
      const message = `No file matches "${fileSelector}"`;
      if (context.version >= 1.1) throw new NodeError(message, { parameter: 'fileSelector' });
      context.warn(message);
    }
    const overrides = Object.fromEntries(Object.entries(details).filter(([, value]) => value));
    return found.map((read) => {
      const file = { ...read, ...overrides };
      const { id: _id, bytes: _bytes, ...json } = file;
      return { json: json as JsonObject, binary: { [dataPropertyName || 'data']: file } };
    });
  });
}
