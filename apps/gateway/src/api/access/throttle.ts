import { randomUUID } from 'node:crypto';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { digestOf } from './accounts.ts';

const WINDOW_MS = 15 * 60_000;
/** The wider limits are higher, so that a stranger cannot easily lock a user or an office out. */
const TRIES = { pair: 10, account: 100, address: 100 };

/** Limits tries of passwords, across all gateways. */
@Injectable()
export class Throttle {
  constructor(private readonly storage: Storage) {}

  /** A try is counted before it is made, so many at once gain nothing. One that succeeds is taken back. */
  async attempt(email: string, address: string, isRight: () => Promise<boolean>): Promise<boolean> {
    const endsAt = (Math.floor(Date.now() / WINDOW_MS) + 1) * WINDOW_MS;
    const subjects = { pair: [email, address], account: [email], address: ['', address] };
    const limits = Object.entries(subjects).map(([kind, subject]) => ({
      prefix: `try/${endsAt}/${digestOf(JSON.stringify(subject))}/`,
      most: TRIES[kind as keyof typeof TRIES],
    }));
    const requireRoom = async (forOthers: number): Promise<void> => {
      const full = await Promise.all(
        limits.map(async ({ prefix, most }) => (await this.storage.keys.count(prefix)) + forOthers > most),
      );
      if (!full.includes(true)) return;
      throw new ApiError(
        429,
        'throttled',
        `Too many wrong passwords. Try again in ${Math.ceil((endsAt - Date.now()) / 60_000)} minutes`,
      );
    };
    await requireRoom(1);
    const marks = limits.map(({ prefix }) => prefix + randomUUID());
    await Promise.all(marks.map((mark) => this.storage.claim(mark, true, endsAt)));
    await requireRoom(0);
    if (!(await isRight())) return false;
    await Promise.all(marks.map((mark) => this.storage.keys.remove(mark)));
    return true;
  }
}
