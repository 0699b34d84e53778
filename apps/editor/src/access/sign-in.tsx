import type { ReactNode } from 'react';
import { useLocationProperty } from 'wouter/use-browser-location';
import { api } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import logo from '../ui/logo.svg';
import { Notice } from '../ui/notice.tsx';
import { readSession } from './session.ts';

export const SHORTEST_PASSWORD = 12;

function LoginForm({ email, token }: { email?: string; token?: string }): ReactNode {
  async function submit(values: Record<string, string>): Promise<void> {
    await api.post(token ? '/setup' : '/session', { ...values, token });
    if (token) history.replaceState(null, '', '/');
    await readSession();
  }
  return (
    <Form action={token ? 'Create the owner' : 'Sign in'} onSubmit={submit}>
      <Field label="Email">
        <input
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={email}
          readOnly={!!email}
          autoFocus={!email}
          required
        />
      </Field>
      <Field label="Password" hint={token && `At least ${SHORTEST_PASSWORD} characters.`}>
        <input
          name="password"
          type="password"
          autoComplete={token ? 'new-password' : 'current-password'}
          minLength={token ? SHORTEST_PASSWORD : undefined}
          data-autofocus
          required
        />
      </Field>
    </Form>
  );
}

const tokenInLink = (): string => new URLSearchParams(location.hash.slice(1)).get('setup') ?? '';

export function SignIn(): ReactNode {
  const given = useLocationProperty(tokenInLink);
  const needed = useApi<{ needed: boolean }>('/setup').data?.needed;
  const token = (needed !== false && given) || undefined;
  return (
    <main className="sign-in">
      <div className="card">
        <img src={logo} alt="" width={40} height={40} />
        <h1>{token ? 'Welcome to Millrace' : 'Sign in to Millrace'}</h1>
        {token && <p className="muted">The first account owns this instance, and can add others.</p>}
        {needed && !token && (
          <Notice>There is no account yet. Open the setup link that the server printed when it started.</Notice>
        )}
        <LoginForm token={token} />
      </div>
    </main>
  );
}

/** Lies over the page, which keeps all that was being edited. */
export function SignInAgain({ email }: { email: string }): ReactNode {
  return (
    <Dialog title="Your sign-in has expired">
      <p className="muted">Sign in again to go on. Your edits are kept.</p>
      <LoginForm email={email} />
    </Dialog>
  );
}
