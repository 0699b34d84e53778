import { marksOf, resultOf, Topology } from '@millrace/partial-runs';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import { useApi } from '../api/queries.ts';
import type { OutputCounts } from '../api/types.ts';
import type { Standing } from '../canvas/model.ts';
import { pinOf } from '../draft/draft.ts';
import { useBench, useDraft, useStored } from './bench.ts';

const COUNTS_MS = 15_000;

/** Nothing, unless the canvas is to show what production did. */
export function useProductionCounts(): OutputCounts | undefined {
  const shown = useStore(useBench().view, ({ showsProduction }) => showsProduction);
  const id = useStored()?.id;
  return useApi<OutputCounts>(shown && id ? `/workflows/${id}/output-counts` : undefined, { every: COUNTS_MS }).data;
}

/** What the canvas shows on each node, by name. */
export function useStandings(): ReadonlyMap<string, Standing> {
  const { runs } = useBench();
  const draft = useDraft();
  const results = useStore(runs.store, (state) => state.results);
  const running = useStore(runs.store, ({ latest, busy }) => (busy ? latest?.running : undefined));
  const counts = useProductionCounts();
  return useMemo(() => {
    if (counts) {
      return new Map(
        Object.entries(counts.nodes).map(([name, { runs, failures, outputs, unmatched }]) => [
          name,
          { runs, failures, failed: failures === runs, sent: outputs, unmatched },
        ]),
      );
    }
    const topology = new Topology(draft);
    const marks = marksOf(topology, results);
    const standingOf = (name: string, disabled?: boolean): Standing => {
      const { runs, sent, failed } = (!disabled && resultOf(topology, results, name)) || {};
      const pin = pinOf(draft, name);
      return {
        runs,
        failed,
        sent: pin ? [pin.length] : sent,
        pinned: !!pin,
        mark: marks.get(name),
        running: name === running,
      };
    };
    return new Map(draft.nodes.map(({ name, disabled }) => [name, standingOf(name, disabled)]));
  }, [draft, results, running, counts]);
}
