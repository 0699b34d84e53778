import { FAILED_STATUSES, FORMAT_VERSION, type Status } from '@millrace/journal';
import type { DocumentRange } from './ports.ts';

/** Only these are indexed, so an execution that goes from `new` to `success` pays nothing for it. */
export const RARE_STATUSES: Status[] = ['running', 'waiting', ...FAILED_STATUSES];

export function areRare(statuses: Status[] | undefined): boolean {
  return statuses?.every((status) => RARE_STATUSES.includes(status)) ?? false;
}

/** Ids are ASCII, so this sorts after every id that has the prefix. */
export function endOfPrefix(prefix: string): string {
  return `${prefix}\x7f`;
}

/** The ids of a page lie strictly between these. */
export function boundsOf({ prefix = '', after, descending }: DocumentRange): [string, string] {
  return descending ? [prefix, after ?? endOfPrefix(prefix)] : [after ?? prefix, endOfPrefix(prefix)];
}

export function requireStoreFormat(found: number): void {
  if (found !== FORMAT_VERSION) {
    throw new Error(
      `The database has format ${found}, and this release reads format ${FORMAT_VERSION}: upgrade Millrace`,
    );
  }
}
