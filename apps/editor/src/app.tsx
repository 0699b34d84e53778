import { Compass } from 'lucide-react';
import { lazy, type ReactNode, useEffect } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { useSession } from './access/session.ts';
import { SignIn, SignInAgain } from './access/sign-in.tsx';
import { useLink } from './api/client.ts';
import { refresh, useApi } from './api/queries.ts';
import { CredentialsPage } from './credentials/credentials-page.tsx';
import { ExecutionsPage } from './executions/executions-page.tsx';
import { Navigation } from './navigation.tsx';
import { OverviewPage } from './overview/overview-page.tsx';
import { ApiKeysPage } from './pages/api-keys-page.tsx';
import { UsersPage } from './pages/users-page.tsx';
import { VariablesPage } from './pages/variables-page.tsx';
import { WorkflowsPage } from './pages/workflows-page.tsx';
import { Boundary } from './ui/boundary.tsx';
import { closeDialogs, Dialogs } from './ui/dialog.tsx';
import { Empty } from './ui/notice.tsx';
import { Toasts } from './ui/toasts.tsx';

const WorkflowPage = lazy(async () => ({ default: (await import('./canvas-pages.ts')).WorkflowPage }));
const ExecutionPage = lazy(async () => ({ default: (await import('./canvas-pages.ts')).ExecutionPage }));

const PROBE_MS = 2000;

/** Goes away with the first call that gets through. */
function OfflineBanner(): ReactNode {
  useApi('/session', { every: PROBE_MS });
  useEffect(() => () => void refresh('/'), []);
  return (
    <div className="offline" role="alert">
      The server cannot be reached. Your edits are kept in this browser, and are saved when it is back.
    </div>
  );
}

function Pages(): ReactNode {
  const [path] = useLocation();
  const section = path.split('/')[1];
  useEffect(() => closeDialogs, [section]);
  return (
    <Boundary resetOn={path}>
      <Switch>
        <Route path="/" component={WorkflowsPage} />
        <Route path="/workflow/:id">{({ id }) => <WorkflowPage id={id} />}</Route>
        <Route path="/workflow/:id/executions">{({ id }) => <ExecutionsPage key={id} workflowId={id} />}</Route>
        <Route path="/workflow/:id/executions/:executionId">
          {({ executionId }) => <ExecutionPage key={executionId} id={executionId} />}
        </Route>
        <Route path="/executions">{() => <ExecutionsPage />}</Route>
        <Route path="/overview" component={OverviewPage} />
        <Route path="/credentials" component={CredentialsPage} />
        <Route path="/variables" component={VariablesPage} />
        <Route path="/users" component={UsersPage} />
        <Route path="/api-keys" component={ApiKeysPage} />
        <Empty icon={Compass} title="There is no such page" />
      </Switch>
    </Boundary>
  );
}

export function App(): ReactNode {
  const { user } = useSession();
  const { offline, expired } = useLink();
  if (!user) return <SignIn />;
  return (
    <div className="app">
      <Navigation />
      <div className="app-content">
        {offline && <OfflineBanner />}
        <Pages />
      </div>
      <Dialogs />
      {expired && <SignInAgain email={user.email} />}
      <Toasts />
    </div>
  );
}
