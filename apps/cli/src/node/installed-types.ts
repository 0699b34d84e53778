import { readSettings } from '@millrace/config';
import { allNodes } from './packages.ts';

const nodes = await allNodes(readSettings(process.env), console.error);

/** For the commands that work on files: the built-in nodes, and those installed on this machine. */
export const NODE_TYPES = new Map(nodes.map((type) => [type.description.name, type]));
