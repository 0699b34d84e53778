import {
  collection,
  Draft,
  flag,
  isObject,
  type Json,
  type JsonObject,
  mapItems,
  type NodeContext,
  type NodeType,
  number,
  readField,
  rows,
  text,
} from '@millrace/node-kit';
import { type Routine, runSandboxed } from '../sandboxed/index.ts';

interface Replacement {
  searchRegex: string;
  replaceRegex: string;
  options: { caseInsensitive?: boolean; depth?: number };
}

interface RenameParameters {
  keys: { key?: { currentKey: string; newKey: string }[] };
  additionalOptions: { regexReplacement?: { replacements?: Replacement[] } };
}

const REPLACE: Routine = {
  source: `({ keys, search, flags, replacement }) => {
    const regex = new RegExp(search, flags);
    return keys.map((key) => key.replace(regex, replacement));
  }`,
};

export const renameKeys: NodeType<RenameParameters> = {
  description: {
    name: 'n8n-nodes-base.renameKeys',
    displayName: 'Rename Keys',
    description: 'Renames fields, by name or by a regex.',
    version: [1],
    properties: [
      rows('keys', 'Keys', 'key', [text('currentKey', 'Current Name'), text('newKey', 'New Name')]),
      collection('additionalOptions', 'Options', [
        rows('regexReplacement', 'Regex', 'replacements', [
          text('searchRegex', 'Regex'),
          text('replaceRegex', 'Replace With'),
          collection('options', 'Options', [
            flag('caseInsensitive', 'Ignore Case'),
            number('depth', 'Depth (0 is the top level, -1 all)', -1),
          ]),
        ]),
      ]),
    ],
  },
  run(context) {
    const renamer = new RegexRenamer(context);
    return mapItems(context, async ({ json, binary }, { keys, additionalOptions }) => {
      let renamed = withPairs(json, keys.key ?? []);
      for (const replacement of additionalOptions.regexReplacement?.replacements ?? []) {
        if (replacement.searchRegex !== '') renamed = await renamer.apply(renamed, replacement);
      }
      return { json: renamed, binary };
    });
  },
};

/** Each value comes from the item as it arrived, but the pairs are applied in turn. */
function withPairs(json: JsonObject, pairs: NonNullable<RenameParameters['keys']['key']>): JsonObject {
  const draft = new Draft(json);
  for (const { currentKey, newKey } of pairs) {
    const value = readField(json, currentKey);
    if (value === undefined || newKey === '' || newKey === currentKey) continue;
    draft.remove(currentKey);
    draft.set(newKey, value);
  }
  return draft.json;
}

/** Asks the sandbox only about keys that it has not seen, which after the first item are few. */
class RegexRenamer {
  readonly #names = new Map<string, Map<string, string>>();

  constructor(private readonly context: NodeContext<unknown>) {}

  async apply(
    json: JsonObject,
    { searchRegex: search, replaceRegex: replacement, options }: Replacement,
  ): Promise<JsonObject> {
    const flags = options.caseInsensitive ? 'i' : '';
    const rule = JSON.stringify([search, flags, replacement]);
    const names = this.#names.get(rule) ?? new Map<string, string>();
    this.#names.set(rule, names);
    const keys = [...keysIn(json, new Set())].filter((key) => !names.has(key));
    if (keys.length > 0) {
      const results = (await runSandboxed<string[]>(this.context, REPLACE, [{ keys, search, flags, replacement }]))(0);
      keys.forEach((key, at) => names.set(key, results[at]!));
    }
    const { depth = -1 } = options;
    return withNames(json, names, depth < 0 ? Infinity : depth) as JsonObject;
  }
}

function keysIn(value: Json, found: Set<string>): Set<string> {
  if (isObject(value)) for (const key of Object.keys(value)) found.add(key);
  if (typeof value === 'object' && value !== null) for (const child of Object.values(value)) keysIn(child, found);
  return found;
}

/** Renamed keys come after the others, and win over one that has their new name. An array counts as a level. */
function withNames(value: Json, names: Map<string, string>, depth: number): Json {
  if (depth < 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => withNames(element, names, depth - 1));
  const keys = Object.keys(value);
  const ordered = [...keys.filter((key) => names.get(key) === key), ...keys.filter((key) => names.get(key) !== key)];
  return Object.fromEntries(ordered.map((key) => [names.get(key)!, withNames(value[key]!, names, depth - 1)]));
}
