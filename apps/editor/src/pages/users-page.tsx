import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan, useSession } from '../access/session.ts';
import { SHORTEST_PASSWORD } from '../access/sign-in.tsx';
import { api } from '../api/client.ts';
import { refresh, useAll } from '../api/queries.ts';
import type { User } from '../api/types.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { confirm, Field, Form } from '../ui/form.tsx';
import { date, words } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';

function edit(user?: User): void {
  async function save({ password, ...rest }: Record<string, string>): Promise<void> {
    const body = { ...rest, password: password || undefined };
    await (user ? api.patch(`/users/${user.id}`, body) : api.post('/users', body));
    await refresh('/users');
  }
  openDialog(
    <Dialog title={user ? 'Edit user' : 'New user'}>
      <Form action="Save" onSubmit={save}>
        <Field label="Email">
          <input name="email" type="email" defaultValue={user?.email} autoComplete="off" required />
        </Field>
        <Field label="Name">
          <input name="name" defaultValue={user?.name} maxLength={128} />
        </Field>
        <Field label="Role">
          <select name="role" defaultValue={user?.role ?? 'editor'}>
            <option value="viewer">Viewer: reads workflows and executions</option>
            <option value="editor">Editor: changes them, and uses credentials</option>
            <option value="owner">Owner: manages users too</option>
          </select>
        </Field>
        <Field
          label="Password"
          hint={
            user
              ? "Leave it empty to keep it. A new one ends the user's sessions."
              : `At least ${SHORTEST_PASSWORD} characters.`
          }
        >
          <input
            name="password"
            type="password"
            autoComplete="new-password"
            minLength={SHORTEST_PASSWORD}
            required={!user}
          />
        </Field>
      </Form>
    </Dialog>,
  );
}

function remove({ id, email }: User): void {
  confirm(`Delete ${email}?`, 'Their sessions and API keys end at once.', 'Delete', async () => {
    await api.delete(`/users/${id}`);
    await refresh('/users');
  });
}

export function UsersPage(): ReactNode {
  const myId = useSession(({ user }) => user!.id);
  return (
    <Page
      title="Users"
      about="Who can sign in, and what they may do."
      actions={
        useCan('users:write') && (
          <Button kind="primary" icon={Plus} onClick={() => edit()}>
            New user
          </Button>
        )
      }
    >
      <Loaded query={useAll<User>('/users')}>
        {(users) => (
          <Table
            label="Users"
            rows={users.toSorted((a, b) => a.email.localeCompare(b.email))}
            keyOf={({ id }) => id}
            columns={[
              {
                title: 'Email',
                cell: ({ id, email }) => (
                  <>
                    <strong>{email}</strong> {id === myId && <span className="badge">You</span>}
                  </>
                ),
              },
              { title: 'Name', kind: 'main', cell: ({ name }) => name },
              { title: 'Role', cell: ({ role }) => words(role) },
              { title: 'Added', cell: ({ createdAt }) => date(createdAt) },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (user) => (
                  <Menu
                    label={`Actions for ${user.email}`}
                    items={[
                      { label: 'Edit', run: () => edit(user) },
                      user.id !== myId && { label: 'Delete', danger: true, run: () => remove(user) },
                    ]}
                  />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
