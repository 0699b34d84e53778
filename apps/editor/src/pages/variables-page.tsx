import { Braces, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { refresh, useAll } from '../api/queries.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { confirm, Field, Form } from '../ui/form.tsx';
import { Menu } from '../ui/menu.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';

export interface Variable {
  id: string;
  key: string;
  value: string;
}

function edit(variable?: Variable): void {
  async function save(values: Record<string, string>): Promise<void> {
    await (variable ? api.put(`/variables/${variable.id}`, values) : api.post('/variables', values));
    await refresh('/variables');
  }
  openDialog(
    <Dialog title={variable ? 'Edit variable' : 'New variable'}>
      <Form action="Save" onSubmit={save}>
        <Field label="Key" hint="Letters, digits and underscores.">
          <input name="key" defaultValue={variable?.key} pattern="\w{1,50}" required />
        </Field>
        <Field label="Value" hint="Everyone who can sign in can read it. Keep secrets in credentials.">
          <textarea name="value" defaultValue={variable?.value} rows={3} />
        </Field>
      </Form>
    </Dialog>,
  );
}

function remove({ id, key }: Variable): void {
  confirm(`Delete ${key}?`, 'Expressions that read it will give undefined.', 'Delete', async () => {
    await api.delete(`/variables/${id}`);
    await refresh('/variables');
  });
}

export function VariablesPage(): ReactNode {
  const canWrite = useCan('variables:write');
  return (
    <Page
      title="Variables"
      about="Values that every workflow can read."
      actions={
        canWrite && (
          <Button kind="primary" icon={Plus} onClick={() => edit()}>
            New variable
          </Button>
        )
      }
    >
      <Loaded query={useAll<Variable>('/variables')}>
        {(variables) =>
          variables.length === 0 ? (
            <Empty icon={Braces} title="No variables yet">
              <p>
                Keep a value in one place, and read it in any expression as <code>$vars.name</code>.
              </p>
            </Empty>
          ) : (
            <Table
              label="Variables"
              rows={variables.toSorted((a, b) => a.key.localeCompare(b.key))}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Key', cell: ({ key }) => <strong>{key}</strong> },
                { title: 'Value', kind: 'main', cell: ({ value }) => value },
                { title: 'In an expression', cell: ({ key }) => <code>$vars.{key}</code> },
                canWrite && {
                  title: 'Actions',
                  kind: 'actions',
                  cell: (variable) => (
                    <Menu
                      label={`Actions for ${variable.key}`}
                      items={[
                        { label: 'Edit', run: () => edit(variable) },
                        { label: 'Delete', danger: true, run: () => remove(variable) },
                      ]}
                    />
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
