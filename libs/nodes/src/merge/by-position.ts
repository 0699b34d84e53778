import type { Item } from '@millrace/node-kit';
import { combinePair, overlay, withSuffix } from './clash.ts';
import { checkPairCount, type Entry } from './entries.ts';
import type { ClashHandling } from './parameters.ts';

/** The first `count` positions of two inputs. An item without a partner stays by itself. */
export function pairByPosition(first: Entry[], second: Entry[], count: number, clash: ClashHandling): Item[] {
  return Array.from({ length: count }, (_, index) => {
    const [a, b] = [first[index], second[index]];
    if (a && b) return combinePair(a, b, clash);
    return clash.resolveClash === 'addSuffix' ? withSuffix((a ?? b)!) : (a ?? b)!;
  });
}

/**
 * Version 3, for any number of inputs. The preferred input is laid over the others once more, as it came. So with
 * `addSuffix` the last input's plain names are there too.
 */
export function combineByPosition(inputs: Entry[][], includeUnpaired: boolean, clash: ClashHandling): Item[] {
  const lengths = inputs.map((entries) => entries.length);
  const preferredNumber = /\d+$/.exec(clash.resolveClash ?? '')?.[0];
  const preferred = inputs[Number(preferredNumber ?? inputs.length) - 1] ?? [];
  const named = clash.resolveClash === 'addSuffix' ? inputs.map((entries) => entries.map(withSuffix)) : inputs;
  const layers = [...named, preferred];
  return Array.from({ length: includeUnpaired ? Math.max(...lengths) : Math.min(...lengths) }, (_, index) =>
    overlay(
      layers.map((entries) => entries[index]).filter((entry) => entry !== undefined),
      clash,
    ),
  );
}

export function combineAll(first: Entry[], second: Entry[], clash: ClashHandling): Item[] {
  checkPairCount(first.length * second.length);
  if (clash.resolveClash === 'preferInput1') return second.flatMap((b) => first.map((a) => combinePair(a, b, clash)));
  return first.flatMap((a) => second.map((b) => combinePair(a, b, clash)));
}
