import { type JsonObject, messageOf, type NodeDescription, type NodeType } from '@millrace/node-kit';
import type { Calendar, Recurrence } from './recurrence.ts';

/** Firings that are later than this, after an outage, collapse into one. */
const LONGEST_DELAY_MS = 60_000;

function dueTimes(next: (after: number) => number, through: number, now: number): number[] {
  const times: number[] = [];
  for (let at = next(through); at <= now; at = next(Math.max(at, now - LONGEST_DELAY_MS))) times.push(at);
  return times;
}

/** A trigger that fires by its rules. Rules that coincide fire once. */
export function scheduled<P>(
  description: NodeDescription,
  rulesOf: (parameters: P) => Recurrence[],
  jsonAt: (at: number, calendar: Calendar) => JsonObject = () => ({}),
): NodeType<P> {
  return {
    description,
    traits(parameters) {
      try {
        return { problems: rulesOf(parameters).length > 0 ? [] : ['Add a rule that says when to run'] };
      } catch (error) {
        return { problems: [messageOf(error)] };
      }
    },
    trigger: {
      on: 'watch',
      look(context) {
        const rules = rulesOf(context.parameters);
        const next = (after: number): number => Math.min(...rules.map((rule) => rule(after, context)));
        const through = (context.state as number | undefined) ?? context.since;
        const times = dueTimes(next, through, context.now);
        const state = times.length > 0 ? context.now : through;
        return {
          firings: times.map((at) => ({ at, items: [{ json: jsonAt(at, context) }] })),
          state,
          againAt: next(state),
        };
      },
    },
  };
}
