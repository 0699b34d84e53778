import { fieldNames, type Item, NodeError } from '@millrace/node-kit';
import { combinePair, withSuffix } from './clash.ts';
import { checkPairCount, type Entry } from './entries.ts';
import { findPartners, keyOfFields } from './matching.ts';
import type { MergeParameters } from './parameters.ts';

export function combineByFields(first: Entry[], second: Entry[], parameters: MergeParameters): Item[] {
  const { joinMode, outputDataFrom = 'both', options = {} } = parameters;
  const [firstFields, secondFields] = fieldsToMatch(parameters);
  let partners = findPartners(first, keyOfFields(firstFields, options), second, keyOfFields(secondFields, options));
  if (options.multipleMatches === 'first') partners = partners.map((entries) => entries.slice(0, 1));

  const matched = new Set([
    ...first.filter((_, index) => partners[index]!.length > 0),
    ...[...new Set(partners)].flat(),
  ]);
  const unmatched = (entries: Entry[]): Entry[] => entries.filter((entry) => !matched.has(entry));
  // With an empty input there is nothing to tell apart, so the items keep their fields as they are.
  const hasBoth = first.length > 0 && second.length > 0;

  if (joinMode === 'keepNonMatches') {
    if (outputDataFrom !== 'both') return unmatched(outputDataFrom === 'input1' ? first : second);
    const rest = unmatched([...first, ...second]);
    return hasBoth ? rest.map(withSource) : rest;
  }
  if (joinMode === 'keepMatches' && outputDataFrom !== 'both') {
    return (outputDataFrom === 'input1' ? first : second).filter((entry) => matched.has(entry));
  }

  checkPairCount(partners.reduce((count, entries) => count + entries.length, 0));
  const clash = options.clashHandling?.values ?? (joinMode === 'enrichInput2' ? { resolveClash: 'preferInput1' } : {});
  const pairs = first.flatMap((entry, index) => partners[index]!.map((partner) => combinePair(entry, partner, clash)));
  const rest = unmatched([
    ...(joinMode === 'keepEverything' || joinMode === 'enrichInput1' ? first : []),
    ...(joinMode === 'keepEverything' || joinMode === 'enrichInput2' ? second : []),
  ]);
  return pairs.concat(hasBoth && clash.resolveClash === 'addSuffix' ? rest.map(withSuffix) : rest);
}

/** The names in the first input, and those in the second. */
export function fieldsToMatch({ mergeByFields, fieldsToMatchString }: MergeParameters): [string[], string[]] {
  const pairs = mergeByFields
    ? (mergeByFields.values ?? [])
    : fieldNames(fieldsToMatchString).map((name) => ({ field1: name, field2: name }));
  if (pairs.length === 0 || pairs.some(({ field1, field2 }) => field1 === '' || field2 === '')) {
    throw new NodeError('Name the fields to match in both inputs', {
      parameter: mergeByFields ? 'mergeByFields' : 'fieldsToMatchString',
    });
  }
  return [pairs.map(({ field1 }) => field1), pairs.map(({ field2 }) => field2)];
}

function withSource(entry: Entry): Entry {
  return { ...entry, json: { ...entry.json, _source: `input${entry.pairedItem.input + 1}` } };
}
