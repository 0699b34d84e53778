import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { Query } from '../api/client.ts';
import { useWorkflows } from '../api/queries.ts';
import { Check } from '../ui/form.tsx';
import { SearchBox } from '../ui/page.tsx';
import { Select } from '../ui/select.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { FAILED } from './status.tsx';

const HOUR_MS = 3_600_000;
const UNRESOLVED = 'unresolved';

const STATUSES: [string, string][] = [
  ['', 'Any status'],
  [UNRESOLVED, 'Unresolved failures'],
  [FAILED, 'Failed'],
  ['success', 'Succeeded'],
  ['new,running', 'Queued or running'],
  ['waiting', 'Waiting'],
  ['canceled', 'Stopped'],
];
const PERIODS: [string, string][] = [
  ['', 'Any time'],
  ['1', 'Last hour'],
  ['24', 'Last 24 hours'],
  ['168', 'Last 7 days'],
];

/** The filters are in the address, so that a view can be shared and outlasts going back. */
export function useFilters(): [URLSearchParams, (changes: Record<string, string>) => void] {
  const [params, setParams] = useSearchParams();
  const change = (changes: Record<string, string>): void =>
    setParams(
      (now) =>
        new URLSearchParams(Object.entries({ ...Object.fromEntries(now), ...changes }).filter(([, value]) => value)),
      { replace: true },
    );
  return [params, change];
}

/** As the API takes them, without the search. */
export function queryOf(params: URLSearchParams, workflowId: string | undefined): Query {
  const given = (name: string): string | undefined => params.get(name) ?? undefined;
  const hours = Number(given('hours'));
  // To the minute, so that the query stays the same from one drawing to the next.
  const now = Math.floor(Date.now() / 60_000) * 60_000;
  return {
    workflowId: workflowId ?? given('workflow'),
    ...(given('status') === UNRESOLVED ? { status: FAILED, resolved: false } : { status: given('status') }),
    failedNode: given('node'),
    cause: given('cause'),
    startedAfter: hours > 0 ? new Date(now - hours * HOUR_MS).toISOString() : undefined,
    manual: given('manual') ? undefined : false,
  };
}

/** `body.id=ap4` is one field of the event, `#key=value` is custom data, and other text is looked for anywhere in it. */
export function searchOf(typed: string): Query {
  const text = typed.trim();
  const [, custom, path, value] = /^(#?)([\w$.[\]-]+)\s*=\s*(.+)$/.exec(text) ?? [];
  if (path) return { [custom ? 'customData' : 'field']: `${path}=${value}` };
  // An id finds a manual run too.
  if (/^\d{19}$/.test(text)) return { search: text, manual: undefined };
  return text ? { search: text } : {};
}

export function Filters({ fixedWorkflow, grouped }: { fixedWorkflow: boolean; grouped: boolean }): ReactNode {
  const [params, change] = useFilters();
  const workflows = useWorkflows().data ?? [];
  const [text, setText] = useState(params.get('q') ?? '');
  const settled = useSettled(text, 350);
  const search = useEffectEvent((q: string) => change({ q }));
  useEffect(() => search(settled), [settled]);
  const select = (name: string, label: string, options: [string, string][]): ReactNode => (
    <Select
      aria-label={label}
      value={params.get(name) ?? ''}
      options={options}
      onChange={(value) => change({ [name]: value })}
    />
  );
  return (
    <div className="row wrap filters">
      {!grouped && (
        <SearchBox
          label="Search executions"
          placeholder="An id, text in the event, or body.id=ap4"
          value={text}
          onChange={setText}
        />
      )}
      {!fixedWorkflow &&
        select('workflow', 'Workflow', [
          ['', 'All workflows'],
          ...workflows.map(({ id, name }): [string, string] => [id, name]),
        ])}
      {!grouped && select('status', 'Status', STATUSES)}
      {select('hours', 'Period', PERIODS)}
      <Check
        label="Manual runs too"
        checked={params.has('manual')}
        onChange={(on) => change({ manual: on ? 'true' : '' })}
      />
    </div>
  );
}
