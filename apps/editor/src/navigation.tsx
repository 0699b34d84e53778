import { Activity, Braces, KeyRound, ListChecks, LockKeyhole, Users, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { AccountMenu } from './access/account-menu.tsx';
import { useSession } from './access/session.ts';
import logo from './ui/logo.svg';

const PLACES = [
  { href: '/', label: 'Workflows', icon: Workflow, scope: 'workflows:read' },
  { href: '/executions', label: 'Executions', icon: ListChecks, scope: 'executions:read' },
  { href: '/overview', label: 'Overview', icon: Activity, scope: 'executions:read' },
  { href: '/credentials', label: 'Credentials', icon: LockKeyhole, scope: 'credentials:read' },
  { href: '/variables', label: 'Variables', icon: Braces, scope: 'variables:read' },
  { href: '/users', label: 'Users', icon: Users, scope: 'users:read' },
  { href: '/api-keys', label: 'API keys', icon: KeyRound, scope: 'api-keys:read' },
];

export function Navigation(): ReactNode {
  const [path] = useLocation();
  const { scopes } = useSession();
  const here = path.includes('/executions') ? '/executions' : path.startsWith('/workflow/') ? '/' : path;
  return (
    <nav className="navigation" aria-label="Main">
      <img src={logo} alt="Millrace" width={28} height={28} />
      {PLACES.filter(({ scope }) => scopes.includes(scope)).map(({ href, label, icon: Icon }) => (
        <Link key={href} href={href} aria-current={href === here ? 'page' : undefined}>
          <Icon aria-hidden />
          {label}
        </Link>
      ))}
      <span className="grow" />
      <AccountMenu />
    </nav>
  );
}
