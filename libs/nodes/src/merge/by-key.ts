import { type Item, type Json, readField, tryConvert } from '@millrace/node-kit';
import type { Entry } from './entries.ts';
import { findPartners, type KeyOf } from './matching.ts';
import type { MergeParameters } from './parameters.ts';

/** Version 1's modes that match one key, as text. They keep the order and the links of input 1. */
export function mergeByKey(first: Entry[], second: Entry[], parameters: MergeParameters): Item[] {
  const { mode, propertyName1 = '', propertyName2 = '', overwrite } = parameters;
  const partners = findPartners(first, keyAsText(propertyName1), second, keyAsText(propertyName2));
  if (mode !== 'mergeByKey') {
    return first.filter((_, index) => partners[index]!.length > 0 === (mode === 'keepKeyMatches'));
  }
  return first.map((entry, index) => {
    const partner = partners[index]!.at(-1);
    if (!partner) return entry;
    const taken = Object.entries(partner.json).filter(
      ([key]) => key !== propertyName2 && gives(readField(entry.json, key, false), overwrite),
    );
    const merged = { ...entry, json: { ...entry.json, ...Object.fromEntries(taken) } };
    return partner.binary ? { ...merged, binary: { ...entry.binary, ...partner.binary } } : merged;
  });
}

function keyAsText(field: string): KeyOf {
  return (json) => tryConvert(readField(json, field), 'string') ?? undefined;
}

/** Whether a value of input 1 gives way to that of input 2. */
function gives(value: Json | undefined, overwrite: MergeParameters['overwrite']): boolean {
  if (overwrite === 'always' || value === undefined) return true;
  return overwrite === 'blank' && (value === null || value === '');
}
