import { CircleUser } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Menu } from '../ui/menu.tsx';
import { setTheme, THEMES, useTheme } from '../ui/theme.ts';
import { toast } from '../ui/toasts.tsx';
import { signOut, useSession } from './session.ts';
import { SHORTEST_PASSWORD } from './sign-in.tsx';

function PasswordDialog(): ReactNode {
  async function submit(values: Record<string, string>): Promise<void> {
    await api.put('/session/password', values);
    toast('Your password is changed, and your other sessions have ended');
  }
  return (
    <Dialog title="Change your password">
      <Form action="Change password" onSubmit={submit}>
        <Field label="Present password">
          <input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <Field label="New password" hint={`At least ${SHORTEST_PASSWORD} characters.`}>
          <input
            name="newPassword"
            type="password"
            autoComplete="new-password"
            minLength={SHORTEST_PASSWORD}
            required
          />
        </Field>
      </Form>
    </Dialog>
  );
}

export function AccountMenu(): ReactNode {
  const { email, role } = useSession(({ user }) => user!);
  const theme = useTheme();
  return (
    <Menu
      label="Account"
      icon={CircleUser}
      heading={`${email} · ${role}`}
      items={[
        ...THEMES.map((each) => ({ label: `Theme: ${each}`, checked: each === theme, run: () => setTheme(each) })),
        { label: 'Change password', separated: true, run: () => openDialog(<PasswordDialog />) },
        { label: 'Sign out', run: signOut },
      ]}
    />
  );
}
