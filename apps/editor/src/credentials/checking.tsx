import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/queries.ts';
import type { Credential } from '../api/types.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Copyable } from '../ui/transfer.tsx';

export function TestDialog({ credential }: { credential: Credential }): ReactNode {
  return (
    <Dialog title={`Test ${credential.name}`}>
      <Loaded query={useAnswer<{ status: string; message: string }>(`/credentials/${credential.id}/test`)}>
        {({ status, message }) => <Notice tone={status === 'OK' ? 'success' : 'error'}>{message}</Notice>}
      </Loaded>
    </Dialog>
  );
}

export function ConnectDialog({ credential }: { credential: Credential }): ReactNode {
  return (
    <Dialog title={`Connect ${credential.name}`}>
      <Loaded query={useAnswer<{ url: string; redirectUri: string }>(`/credentials/${credential.id}/authorize`)}>
        {({ url, redirectUri }) => (
          <>
            <p>The provider must know this redirect URL:</p>
            <Copyable text={redirectUri} what="the redirect URL" />
            <p className="muted">Its page opens in a new tab, which tells you when the account is connected.</p>
            <footer>
              <a className="button primary" href={url} target="_blank" rel="noopener noreferrer">
                <ExternalLink aria-hidden />
                Sign in with the provider
              </a>
            </footer>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
