import type { Catalog } from '@millrace/catalog';
import type { Config } from '@millrace/config';
import type { Cipher } from '@millrace/credentials';
import type { Outbound } from '@millrace/outbound';
import type { Sandbox } from '@millrace/sandbox';
import type { Storage } from '@millrace/storage';
import type { Tracing } from '@millrace/telemetry';
import type { StepState, Turn } from './step-state.ts';
import type { Outcome } from './turns.ts';

/** Stands between the engine and every node, to answer effects in their place. */
export interface Director {
  takeTurn(step: StepState, turn: Turn): Promise<Outcome>;
  /** The clock and the random numbers of the node's expressions and Code, when they are not to be the real ones. */
  chance(turn: Turn): { now: number; seed: string } | undefined;
}

/** What steps need from the process that runs them. */
export interface Services {
  config: Config;
  storage: Storage;
  catalog: Catalog;
  cipher: Cipher;
  sandbox: Sandbox;
  outbound: Outbound;
  tracing: Tracing;
  /** Only in a rehearsal. */
  director?: Director;
}
