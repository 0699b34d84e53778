import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import type { Named, Workflow } from '../api/types.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Loaded } from '../ui/notice.tsx';

const LIMITS = [
  ['concurrencyLimit', 'Executions at once', "The server's default"],
  ['backlogLimit', 'Backlog before senders get 429', 'No limit'],
  ['rateLimit', 'Starts in each period', 'No limit'],
  ['ratePeriodSeconds', 'Period, in seconds', '1'],
  ['concurrencyKey', 'Keep in order by', '{{ $json.body.customerId }}'],
  ['concurrencyPerKey', 'At once for each such key', '1'],
] as const;

export function FlowControlDialog({
  workflow: { id, name },
  onSaved,
}: {
  workflow: Named;
  onSaved: () => unknown;
}): ReactNode {
  async function save({ concurrencyKey, ...numbers }: Record<string, string>): Promise<void> {
    await api.patch(`/workflows/${id}/flow-control`, {
      ...Object.fromEntries(Object.entries(numbers).map(([setting, text]) => [setting, text ? Number(text) : null])),
      concurrencyKey: concurrencyKey?.trim() ? concurrencyKey.trim().replace(/^=?/, '=') : null,
    });
    await onSaved();
  }
  const query = useApi<Workflow>(`/workflows/${id}?excludePinnedData=true`);
  return (
    <Dialog title={`Flow control of ${name}`} wide>
      <Loaded query={query}>
        {({ settings, revision }) => (
          <Form key={revision} action="Apply" onSubmit={save}>
            <div className="two-columns">
              {LIMITS.map(([setting, label, unset]) => (
                <Field key={setting} label={label}>
                  <input
                    name={setting}
                    placeholder={unset}
                    defaultValue={String(settings[setting] ?? '').replace(/^=/, '')}
                    {...(setting !== 'concurrencyKey' && { type: 'number', min: 0, step: 'any' })}
                  />
                </Field>
              ))}
            </div>
            <small>These apply at once, to the backlog too. Nothing else of the draft is published.</small>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
