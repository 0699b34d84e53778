import { basename } from 'node:path';
import type { Mode } from '@millrace/journal';
import type { Files, PreparedNode } from '@millrace/node-kit';
import type { Cue } from '@millrace/rehearsal';
import { isObject, type Item, type Json, type JsonObject } from '@millrace/workflow';
import { readBytes } from '../files/text.ts';
import type { Project } from './project.ts';

const WEBHOOK = 'n8n-nodes-base.webhook';
const REQUEST_KEYS = new Set(['headers', 'params', 'query', 'body', 'webhookUrl', 'executionMode', 'jwtPayload']);
const ITEM_KEYS = new Set(['json', 'binary', 'pairedItem']);
const MODES: Record<string, Mode> = { webhook: 'webhook', error: 'error', manual: 'manual', call: 'manual' };

export interface Start {
  trigger?: string;
  /** Default: the trigger's pin, or else one empty item. */
  input?: Json;
  /** The paths of the first item's files, by their keys. */
  files?: Record<string, string>;
  /** For a Webhook that takes several methods. */
  output?: number;
}

function triggerOf({ main }: Project, name: string | undefined): PreparedNode {
  const triggers = main
    .enabledNodes()
    .filter(({ type, node }) => (type ? type.trigger : node.type.endsWith('Trigger')));
  const names = triggers.map(({ node }) => `"${node.name}"`).join(', ');
  if (triggers.length === 0) throw new Error('The workflow has no enabled trigger to start from');
  // An Error Trigger beside another is not where a workflow is meant to begin.
  const usual = triggers.length > 1 ? triggers.filter(({ type }) => type?.trigger?.on !== 'error') : triggers;
  const chosen = name === undefined ? usual : triggers.filter(({ node }) => node.name === name);
  if (chosen.length === 1) return chosen[0]!;
  throw new Error(
    name === undefined ? `Name the trigger to start from: ${names}` : `There is no trigger "${name}", only ${names}`,
  );
}

const hasOnly = (keys: Set<string>, value: Json): value is JsonObject =>
  isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => keys.has(key));

function dataOf(value: Json): Json {
  return hasOnly(ITEM_KEYS, value) && isObject(value.json) ? value.json : value;
}

/** A Webhook's input is a request, or else the body of one. */
function requestOf(input: Json): JsonObject {
  const single = dataOf(Array.isArray(input) && input.length === 1 ? input[0]! : input);
  return { headers: {}, params: {}, query: {}, ...(hasOnly(REQUEST_KEYS, single) ? single : { body: input }) };
}

function itemsOf({ node, type, parameters }: PreparedNode, input: Json): Item[] {
  if (node.type === WEBHOOK) return [{ json: requestOf(input) }];
  const items = (Array.isArray(input) ? input : [input]).map(dataOf).map((json, index) => {
    if (isObject(json)) return { json };
    throw new Error(`The input must be an object or a list of objects, and item ${index} is ${JSON.stringify(json)}`);
  });
  return type?.trigger?.on === 'call' ? type.trigger.receive(items, parameters, node.typeVersion) : items;
}

async function withFiles(
  [first = { json: {} }, ...rest]: Item[],
  paths: Record<string, string>,
  files: Files,
): Promise<Item[]> {
  const binary: Item['binary'] = {};
  for (const [key, path] of Object.entries(paths))
    binary[key] = await files.write(readBytes(path), { fileName: basename(path) });
  return [{ ...first, binary }, ...rest];
}

export function cueFor(project: Project, { trigger: name, input, files: paths, output = 0 }: Start): Omit<Cue, 'wait'> {
  const trigger = triggerOf(project, name);
  const { node, type, parameters, problems } = trigger;
  const items = itemsOf(trigger, input ?? project.source.pinData?.[node.name] ?? {});
  return {
    workflow: project.main,
    trigger: node.name,
    mode: MODES[type?.trigger?.on ?? ''] ?? 'trigger',
    answer: problems.length === 0 ? type?.webhook?.answer?.(parameters) : undefined,
    outputs: async (files) => [
      ...Array.from({ length: output }, () => []),
      paths ? await withFiles(items, paths, files) : items,
    ],
  };
}
