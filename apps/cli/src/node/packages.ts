// Each installed package has a folder of its own, with its dependencies, so that one can break no other.

import { readdir, readFile } from 'node:fs/promises';
import { registerHooks } from 'node:module';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Settings } from '@millrace/config';
import type { NodeType } from '@millrace/node-kit';
import { builtInNodes } from '@millrace/nodes';
import { messageOf } from '@millrace/workflow';
import { NODE_KIT_DIRECTORY } from '../installation.ts';

const LOAD_LIMIT_MS = 20_000;

export interface NodePackage {
  name: string;
  version?: string;
  nodes: NodeType[];
  /** Why it has no nodes. */
  problem?: string;
}

interface Manifest {
  version?: string;
  dependencies?: Record<string, string>;
  millrace?: { nodes?: string };
}

let isKitShared = false;

/** A package must get this very process's kit, whose errors the engine knows, whatever copy it has brought. */
function shareKit(): void {
  if (isKitShared) return;
  isKitShared = true;
  const kit = pathToFileURL(join(NODE_KIT_DIRECTORY, 'index.js')).href;
  registerHooks({
    resolve: (name, context, next) =>
      name === '@millrace/node-kit' ? { url: kit, shortCircuit: true } : next(name, context),
  });
}

export function packagesFolder({ nodesDir, dataDir }: Settings): string {
  return resolve(nodesDir ?? join(dataDir, 'nodes'));
}

async function manifestIn(folder: string): Promise<Manifest> {
  return JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as Manifest;
}

/** The package that was installed into `home`. */
export async function nameIn(home: string): Promise<string> {
  return Object.keys((await manifestIn(home)).dependencies ?? {})[0]!;
}

/** `others` are the nodes beside which it must run. */
export async function loadPackage(home: string, name: string, others: NodeType[]): Promise<NodePackage> {
  const root = join(home, 'node_modules', name);
  try {
    const { version, millrace } = await manifestIn(root);
    if (!millrace?.nodes) throw new Error('its package.json has no "millrace": {"nodes": "<file>"}');
    shareKit();
    const loading = import(pathToFileURL(join(root, millrace.nodes)).href) as Promise<{ default?: unknown }>;
    const limit = new AbortController();
    const loaded = await Promise.race([loading, sleep(LOAD_LIMIT_MS, undefined, limit)]).finally(() => limit.abort());
    if (!loaded) throw new Error(`it did not load in ${LOAD_LIMIT_MS / 1000} s`);
    const { checkedNodes } = await import('./checks.ts');
    return { name, version, nodes: checkedNodes(loaded.default, name, others) };
  } catch (error) {
    return { name, nodes: [], problem: messageOf(error) };
  }
}

export async function installedPackages(settings: Settings): Promise<NodePackage[]> {
  const folder = packagesFolder(settings);
  const homes = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw error;
  });
  const packages: NodePackage[] = [];
  for (const home of homes.filter((each) => !each.startsWith('.')).sort()) {
    const others = [...builtInNodes, ...packages.flatMap(({ nodes }) => nodes)];
    packages.push(await loadPackage(join(folder, home), home.replace('+', '/'), others));
  }
  return packages;
}

/** The built-in nodes, and those of every package that works. */
export async function allNodes(settings: Settings, report: (message: string) => void): Promise<NodeType[]> {
  const packages = await installedPackages(settings);
  for (const { name, problem } of packages) if (problem) report(`The node package ${name} is left out: ${problem}`);
  return [...builtInNodes, ...packages.flatMap(({ nodes }) => nodes)];
}
