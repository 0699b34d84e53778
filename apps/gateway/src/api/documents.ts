import { randomInt } from 'node:crypto';
import type { Shelf, Stored } from '@millrace/catalog';
import { notFound } from './api-error.ts';

const ID_CHARACTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const ID_LENGTH = 16;

export function newId(): string {
  return Array.from({ length: ID_LENGTH }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join('');
}

/** Sorts by age. */
export function newTimedId(): string {
  return `${Date.now()}-${newId()}`;
}

export function newDates(): { createdAt: string; updatedAt: string } {
  const now = new Date().toISOString();
  return { createdAt: now, updatedAt: now };
}

export async function required<T>(shelf: Shelf<T>, id: string): Promise<Stored<T>> {
  const stored = await shelf.get(id);
  if (!stored) throw notFound(shelf.kind, id);
  return stored;
}

/** The claims of a document, and the refusal for when another holds one of them. */
export interface Claims<T> {
  of(value: T, id: string): string[];
  refusal(value: T): Error | Promise<Error>;
}

/** False when someone else has written since the revision `over`. */
export async function write<T>(
  shelf: Shelf<T>,
  id: string,
  over: number,
  value: T,
  claims?: Claims<T>,
): Promise<boolean> {
  const outcome = await shelf.put(id, over, value, claims?.of(value, id));
  if (outcome === 'taken') throw await claims!.refusal(value);
  return outcome === 'saved';
}

export async function create<T>(shelf: Shelf<T>, value: T, claims?: Claims<T>): Promise<Stored<T>> {
  const id = newId();
  await write(shelf, id, 0, value, claims);
  return { id, revision: 1, value };
}

/** Applies `change` to the latest revision, again if another write comes between. */
export async function update<T>(
  shelf: Shelf<T>,
  id: string,
  change: (value: T, revision: number) => T | Promise<T>,
  claims?: Claims<T>,
): Promise<Stored<T>> {
  for (;;) {
    const { revision, value: before } = await required(shelf, id);
    const value = await change(before, revision);
    if (await write(shelf, id, revision, value, claims)) return { id, revision: revision + 1, value };
  }
}

/** Makes the document, or replaces whatever it held. */
export async function overwrite<T>(shelf: Shelf<T>, id: string, value: T): Promise<void> {
  while (!(await write(shelf, id, (await shelf.get(id))?.revision ?? 0, value)));
}
