import type { Turn, Wake } from '../protocol.ts';

/** Whoever has a cell for the moment. */
export interface Tenant {
  /** Answers a call for which the guest blocks. */
  read(text: string): Promise<string>;
  /** The isolate cannot be stopped, and holds its thread and memory until the process ends. */
  onBeyondControl(): void;
}

/** A place where a guest runs one task at a time. */
export interface Cell {
  tenant: Tenant | undefined;
  readonly ready: Promise<void>;
  /** Also true once it has passed its memory limit. */
  readonly isDisposed: boolean;
  turn(wake: Wake): Promise<Turn>;
  dispose(): void;
}
