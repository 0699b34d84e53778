import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { useApi } from '../api/queries.ts';
import type { List } from '../api/types.ts';
import { Notice } from '../ui/notice.tsx';
import { useBench, useStored } from './bench.ts';

const EVERY_MS = 15_000;

/** A published trigger that polls or streams can fail without any execution to show it. */
export function TriggerFaults(): ReactNode {
  const stored = useStored();
  const watches = useStore(useBench().facts.store, (all) =>
    all.values().some(({ trigger }) => trigger === 'poll' || trigger === 'stream'),
  );
  const path = stored?.active && watches ? `/workflows/${stored.id}/triggers` : undefined;
  const { data } = useApi<List<{ node: string; error?: string | null }>>(path, { every: EVERY_MS });
  return data?.data.map(
    ({ node, error }) =>
      error && (
        <Notice key={node} tone="warning">
          <strong>{node}</strong> gets no events in production: {error}
        </Notice>
      ),
  );
}
