import { Batcher } from '@millrace/concurrency';

/** Reads of single ids that travel together, `most` at a time. */
export function readsById<Found extends { id: string }>(
  read: (ids: string[]) => Promise<Found[]>,
  most: number,
): Batcher<string, Found | undefined> {
  const readAll = async (ids: string[]): Promise<(Found | undefined)[]> => {
    const found = new Map((await read(ids)).map((each) => [each.id, each]));
    return ids.map((id) => found.get(id));
  };
  return new Batcher(readAll, { most, weigh: () => 1 });
}
