// The three nodes that Read/Write Files from Disk replaced.

import { mapItems, type NodeType, requiredText, type Traits } from '@millrace/node-kit';
import { readFile, readMatching } from '../disk/reading.ts';
import { writeFiles, type WriteParameters, writeProperties } from '../disk/writing.ts';

const traits = (): Traits => ({ effect: true });
const keyProperty = requiredText('dataPropertyName', 'Put the file under', 'data');

export const readBinaryFile: NodeType<{ filePath: string; dataPropertyName: string }> = {
  description: {
    name: 'n8n-nodes-base.readBinaryFile',
    displayName: 'Read Binary File',
    description: 'Adds a file from disk to each item.',
    version: [1],
    properties: [requiredText('filePath', 'Path'), keyProperty],
  },
  traits,
  run: (context) =>
    mapItems(context, async ({ json, binary }, { filePath, dataPropertyName }) => ({
      json,
      binary: { ...binary, [dataPropertyName]: await readFile(context, filePath) },
    })),
};

export const readBinaryFiles: NodeType<{ fileSelector: string; dataPropertyName: string }> = {
  description: {
    name: 'n8n-nodes-base.readBinaryFiles',
    displayName: 'Read Binary Files',
    description: 'Gives an item for each file on disk that matches a pattern, once for all input.',
    version: [1],
    properties: [requiredText('fileSelector', 'Pattern'), keyProperty],
  },
  traits,
  async run(context) {
    const { fileSelector, dataPropertyName } = await context.parameters(0);
    const found = await readMatching(context, fileSelector);
    return { outputs: [found.map((file) => ({ json: {}, binary: { [dataPropertyName]: file }, pairedItem: 0 }))] };
  },
};

export const writeBinaryFile: NodeType<WriteParameters> = {
  description: {
    name: 'n8n-nodes-base.writeBinaryFile',
    displayName: 'Write Binary File',
    description: "Writes each item's file to disk.",
    version: [1],
    properties: writeProperties,
  },
  traits,
  run: writeFiles,
};
