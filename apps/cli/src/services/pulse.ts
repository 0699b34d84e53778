import { hostname } from 'node:os';
import { Loop } from '@millrace/concurrency';
import { PULSE_MS, PulseTaker } from '@millrace/telemetry';
import type { Platform } from './platform.ts';

/** Stores this process's figures for the overview. All processes do so at the same moments of the clock. */
export function startPulse({ metrics, storage, bus, log }: Platform): Loop {
  const taker = new PulseTaker(metrics, `${hostname()}:${process.pid}`);
  let due = 0;
  const beat = async (): Promise<void> => {
    const at = Math.max(due, Math.floor(Date.now() / PULSE_MS) * PULSE_MS);
    loop.runBy((due = at + PULSE_MS));
    const pulse = await taker.take();
    if (pulse) await storage.pulses.add(at, bus.address, pulse);
  };
  const loop: Loop = new Loop(2 * PULSE_MS, beat, (error) => log.warn("The overview's figures were not stored", error));
  loop.start();
  return loop;
}
