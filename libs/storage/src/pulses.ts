import { fromBytes, toBytes } from '@millrace/journal';
import type { Keys } from './ports.ts';

export const PULSES_KEPT_MS = 15 * 60_000;
const PREFIX = 'pulse/';
const PAGE = 1000;

/** The last minutes of every process's pulses, under `pulse/<time>/<process>`. */
export class Pulses {
  constructor(private readonly keys: Keys) {}

  async add(at: number, process: string, pulse: object): Promise<void> {
    await this.keys.claim([{ id: `${PREFIX}${at}/${process}`, bytes: toBytes(pulse), expiresAt: at + PULSES_KEPT_MS }]);
  }

  /** Oldest first. */
  async *from<Pulse extends object>(time: number): AsyncGenerator<Pulse & { at: number }> {
    for (let after = PREFIX + time; ;) {
      const page = await this.keys.page(PREFIX, after, PAGE);
      for (const { id, bytes } of page) yield { ...(fromBytes(bytes) as Pulse), at: Number(id.split('/')[1]) };
      if (page.length < PAGE) return;
      after = page.at(-1)!.id;
    }
  }
}
