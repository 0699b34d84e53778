import {
  type BinaryFile,
  Draft,
  fieldNames,
  type Item,
  type Json,
  type JsonObject,
  lastPartOf,
  NodeError,
  readField,
  setOwn,
} from '@millrace/node-kit';
import type { AggregateParameters } from './description.ts';

interface Gathered {
  json: JsonObject;
  /** The indexes of the items that it came from. */
  sources: number[];
}

export function aggregateItems(items: Item[], parameters: AggregateParameters, warn: (message: string) => void): Item {
  const { json, sources } =
    parameters.aggregate === 'aggregateAllItemData'
      ? gatherItems(items, parameters)
      : gatherFields(items, parameters, warn);
  const item: Item = { json, pairedItem: sources.map((index) => ({ item: index })) };
  const { includeBinaries, keepOnlyUnique = false } = parameters.options;
  const files = includeBinaries ? sources.flatMap((index) => Object.entries(items[index]!.binary ?? {})) : [];
  if (files.length > 0) item.binary = gatherFiles(files, keepOnlyUnique);
  return item;
}

function gatherItems(items: Item[], parameters: AggregateParameters): Gathered {
  const included = new Set(fieldNames(parameters.fieldsToInclude));
  const excluded = new Set(fieldNames(parameters.fieldsToExclude));
  const isKept = ([key]: [string, Json]): boolean => !excluded.has(key) && (included.size === 0 || included.has(key));
  const list: JsonObject[] = [];
  const sources: number[] = [];
  items.forEach(({ json }, index) => {
    const kept = included.size + excluded.size > 0 ? Object.entries(json).filter(isKept) : undefined;
    if (kept?.length === 0) return;
    list.push(kept ? Object.fromEntries(kept) : json);
    sources.push(index);
  });
  return { json: { [parameters.destinationFieldName ?? 'data']: list }, sources };
}

function gatherFields(items: Item[], parameters: AggregateParameters, warn: (message: string) => void): Gathered {
  const parameter = 'fieldsToAggregate';
  const fields = parameters.fieldsToAggregate?.fieldToAggregate ?? [];
  if (fields.length === 0) throw new NodeError('Name at least one field to aggregate', { parameter });

  const dotNotation = !parameters.options.disableDotNotation;
  const draft = new Draft(undefined, dotNotation);
  const names = new Set<string>();
  for (const { fieldToAggregate: field, outputFieldName } of fields) {
    if (field === '') continue;
    const name = outputFieldName || field;
    if (names.has(name)) throw new NodeError(`Two lists are named "${name}". Rename one of them.`, { parameter });
    names.add(name);
    const key = outputFieldName || (dotNotation ? lastPartOf(field) : field);
    if (Object.hasOwn(draft.json, key)) warn(`The list of "${field}" replaces an earlier one, as both are "${key}"`);
    draft.set(key, valuesOf(items, field, parameters.options));
  }
  return { json: draft.json, sources: [...items.keys()] };
}

function valuesOf(items: Item[], field: string, options: AggregateParameters['options']): Json[] {
  const values: Json[] = [];
  for (const { json } of items) {
    const value = readField(json, field, !options.disableDotNotation) ?? null;
    if (!Array.isArray(value)) {
      if (value !== null || options.keepMissing) values.push(value);
      continue;
    }
    const elements = options.keepMissing ? value : value.filter((element) => element !== null);
    if (!options.mergeLists) values.push(elements);
    else for (const element of elements) values.push(element);
  }
  return values;
}

/** Repeats of the key `data` become `data_1`, `data_2` and so on. */
function gatherFiles(files: [string, BinaryFile][], onlyUnique: boolean): Record<string, BinaryFile> {
  const gathered: Record<string, BinaryFile> = {};
  const lastSuffixes = new Map<string, number>();
  const contents = new Set<string>();
  for (const [key, file] of files) {
    if (onlyUnique && contents.has(file.id)) continue;
    contents.add(file.id);
    let suffix = lastSuffixes.get(key) ?? 0;
    let free = key;
    while (Object.hasOwn(gathered, free)) free = `${key}_${++suffix}`;
    lastSuffixes.set(key, suffix);
    setOwn(gathered, free, file);
  }
  return gathered;
}
