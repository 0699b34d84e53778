import { LockKeyhole, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { refresh, useAll } from '../api/queries.ts';
import type { Credential, Named } from '../api/types.ts';
import { warnOfUsers } from '../pages/workflow-actions.ts';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { confirm } from '../ui/form.tsx';
import { moment } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';
import { ConnectDialog, TestDialog } from './checking.tsx';
import { CredentialDialog, useCredentialTypes } from './credential-dialog.tsx';

function remove({ id, name }: Credential): void {
  confirm(`Delete ${name}?`, 'Nodes that use it will fail until they get another.', 'Delete', async () => {
    warnOfUsers((await api.delete<{ usedBy: Named[] }>(`/credentials/${id}`)).usedBy, 'It was used by');
    await refresh('/credentials');
  });
}

export function CredentialsPage(): ReactNode {
  const canWrite = useCan('credentials:write');
  const types = useCredentialTypes();
  const actions = (credential: Credential): ReactNode => (
    <span className="row end">
      {types.get(credential.type)?.oauth2 && (
        <Button kind="quiet" onClick={() => openDialog(<ConnectDialog credential={credential} />)}>
          Connect
        </Button>
      )}
      {types.get(credential.type)?.testable && (
        <Button kind="quiet" onClick={() => openDialog(<TestDialog credential={credential} />)}>
          Test
        </Button>
      )}
      <Menu
        label={`Actions for ${credential.name}`}
        items={[
          { label: 'Edit', run: () => openDialog(<CredentialDialog credential={credential} />) },
          { label: 'Delete', danger: true, run: () => remove(credential) },
        ]}
      />
    </span>
  );
  return (
    <Page
      title="Credentials"
      about="Logins and keys for other services. They are stored encrypted, and never shown again."
      actions={
        canWrite && (
          <Button kind="primary" icon={Plus} onClick={() => openDialog(<CredentialDialog />)}>
            New credential
          </Button>
        )
      }
    >
      <Loaded query={useAll<Credential>('/credentials')}>
        {(credentials) =>
          credentials.length === 0 ? (
            <Empty icon={LockKeyhole} title="No credentials yet">
              <p>Add one here, or from the node that needs it.</p>
            </Empty>
          ) : (
            <Table
              label="Credentials"
              rows={credentials.toSorted((a, b) => a.name.localeCompare(b.name))}
              keyOf={({ id }) => id}
              columns={[
                { title: 'Name', kind: 'main', cell: ({ name }) => <strong>{name}</strong> },
                { title: 'Type', cell: ({ type }) => types.get(type)?.displayName ?? type },
                { title: 'Changed', cell: ({ updatedAt }) => moment(updatedAt) },
                canWrite && { title: 'Actions', kind: 'actions', cell: actions },
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
