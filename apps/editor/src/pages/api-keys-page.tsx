import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../access/session.ts';
import { api } from '../api/client.ts';
import { refresh, useAll } from '../api/queries.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Check, confirm, Field, Form } from '../ui/form.tsx';
import { date } from '../ui/format.ts';
import { Empty, Loaded, Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';
import { Copyable } from '../ui/transfer.tsx';

interface ApiKey {
  id: string;
  label: string;
  scopes: string[];
  createdAt: string;
  expiresAt: string | null;
}

const DAY_MS = 86_400_000;

async function create({ label, days, ...ticked }: Record<string, string>): Promise<void> {
  const scopes = Object.keys(ticked);
  if (scopes.length === 0) throw new Error('Choose at least one scope');
  const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
  const { key } = await api.post<{ key: string }>('/api-keys', { label, scopes, expiresAt });
  await refresh('/api-keys');
  openDialog(
    <Dialog title="Your new key">
      <Notice tone="warning">Copy it now. It is not shown again.</Notice>
      <Copyable text={key} what="the key" />
    </Dialog>,
  );
}

function NewKey(): ReactNode {
  // Each row has a resource's two scopes, so the one that stands alone comes last.
  const scopes = useSession(({ scopes }) => scopes).toSorted(
    (a, b) => Number(a === 'audit:read') - Number(b === 'audit:read') || a.localeCompare(b),
  );
  return (
    <Dialog title="New API key">
      <Form action="Create" onSubmit={create}>
        <Field label="Label">
          <input name="label" maxLength={128} required />
        </Field>
        <Field label="Expires">
          <select name="days" defaultValue="90">
            {[7, 30, 90, 365].map((days) => (
              <option key={days} value={days}>
                In {days} days
              </option>
            ))}
            <option value="">Never</option>
          </select>
        </Field>
        <fieldset className="two-columns">
          <legend>Scopes</legend>
          {scopes.map((scope) => (
            <Check
              key={scope}
              name={scope}
              label={scope}
              defaultChecked={/^(workflows|executions):read$/.test(scope)}
            />
          ))}
        </fieldset>
      </Form>
    </Dialog>
  );
}

function revoke({ id, label }: ApiKey): void {
  confirm(`Revoke ${label}?`, 'Whatever uses this key stops working at once.', 'Revoke', async () => {
    await api.delete(`/api-keys/${id}`);
    await refresh('/api-keys');
  });
}

export function ApiKeysPage(): ReactNode {
  return (
    <Page
      title="API keys"
      about="A script can do whatever this editor does."
      actions={
        <Button kind="primary" icon={Plus} onClick={() => openDialog(<NewKey />)}>
          New API key
        </Button>
      }
    >
      <Loaded query={useAll<ApiKey>('/api-keys')}>
        {(keys) =>
          keys.length === 0 ? (
            <Empty icon={KeyRound} title="No API keys yet">
              <p>
                A key goes in the header <code>X-N8N-API-KEY</code>. See <a href="/api/v1/docs">the API reference</a>.
              </p>
            </Empty>
          ) : (
            <Table
              label="API keys"
              rows={keys}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Label', cell: ({ label }) => <strong>{label}</strong> },
                {
                  title: 'Scopes',
                  kind: 'main',
                  cell: ({ scopes }) => <span title={scopes.join(', ')}>{scopes.join(', ')}</span>,
                },
                { title: 'Created', cell: ({ createdAt }) => date(createdAt) },
                { title: 'Expires', cell: ({ expiresAt }) => (expiresAt ? date(expiresAt) : 'Never') },
                {
                  title: 'Actions',
                  kind: 'actions',
                  cell: (key) => (
                    <Button kind="quiet" onClick={() => revoke(key)}>
                      Revoke
                    </Button>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
