import type { Definition } from '@millrace/workflow';
import { Chance } from './chance.ts';
import { generateWorkflows } from './workflows.ts';

const SENDING_MS = 2500;
const AWKWARD = '"z":1,"a.b":{"$set":"é😀\\u0000"},"big":1234567890123456789012345';

export interface Event {
  number: number;
  body: string;
  /** One for each copy that its sender delivers. */
  sentAt: number[];
  idempotencyKey?: string;
  /** How long after its answer somebody stops it, in a run with faults. */
  stopAfterMs?: number;
}

/** What is asked of the cluster, with faults or without. */
export interface Scenario {
  workflows: Map<string, Definition>;
  events: Event[];
  republishedAt: number;
  oneNodePerStep: boolean;
}

export function generateScenario(seed: number): Scenario {
  const chance = new Chance(seed);
  const spanMs = chance.pick([10, 300, SENDING_MS]);
  const events = Array.from({ length: chance.between(2, 4) }, (_, number): Event => {
    const at = chance.between(0, spanMs);
    const hasKey = chance.happens(0.5);
    return {
      number,
      body: `{"event":${number},"customer":"${chance.pick(['a', 'a', 'b'])}",${AWKWARD}}`,
      sentAt: hasKey ? [at, at + chance.pick([0, 5, 1000])] : [at],
      idempotencyKey: hasKey ? `key-${number}` : undefined,
      stopAfterMs: chance.happens(0.12) ? chance.pick([0, 30, 300]) : undefined,
    };
  });
  return {
    workflows: generateWorkflows(chance),
    events,
    republishedAt: chance.between(0, spanMs + 200),
    oneNodePerStep: chance.happens(0.1),
  };
}
