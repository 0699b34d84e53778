import { linksOf, whenLoaded } from '@millrace/workflow';
import type { Entries } from './entries.ts';
import { follow, type Place } from './linking.ts';

/** The items that one item came from, nearest first. Their runs are loaded when this resolves. */
export async function ancestorsOf(entries: Entries, start: Place, limit: number): Promise<Place[]> {
  const keyOf = ({ delivery, item }: Place): string => `${delivery.run}.${delivery.output}.${item}`;
  const found = new Map([[keyOf(start), start]]);
  for (const { delivery, item: index } of found.values()) {
    const run = await whenLoaded(() => entries.get('run', delivery.run));
    const item = run.outputs[delivery.output]?.[index];
    for (const link of item ? linksOf(item) : []) {
      const place = follow(run, link);
      if (place && found.size <= limit) found.set(keyOf(place), place);
    }
  }
  return [...found.values()].slice(1);
}
