import { ExternalLink, Play, Send, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { statusLabel } from '../executions/status.tsx';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { Select } from '../ui/select.tsx';
import { Copyable } from '../ui/transfer.tsx';
import { useBench, useDraft } from './bench.ts';
import { runWorkflow, startingTrigger } from './node-actions.ts';
import { RequestDialog } from './request-dialog.tsx';

export function RunBar(): ReactNode {
  const bench = useBench();
  const { busy, listener, latest } = useStore(bench.runs.store);
  // The triggers follow from these.
  useDraft();
  useStore(bench.facts.store);
  useStore(bench.view, ({ trigger }) => trigger);
  const { triggers } = bench;
  const [address] = listener?.urls ?? [];
  const isRunning = busy && (!listener || latest?.finished === false);
  return (
    <div className="canvas-tools bottom right">
      <span role="status" aria-label="Run" className={busy ? 'run-status live' : 'run-status'}>
        {isRunning
          ? latest?.status === 'waiting' && !latest.finished
            ? 'Waiting'
            : 'Running'
          : listener
            ? 'Listening'
            : latest && statusLabel(latest.status)}
      </span>
      {address && (
        <>
          <Copyable text={address.url} what="the test URL" />
          {address.url.includes('/form-test/') ? (
            <a className="button" href={address.url} target="_blank" rel="noopener noreferrer">
              <ExternalLink aria-hidden />
              Open the form
            </a>
          ) : (
            <Button icon={Send} onClick={() => openDialog(<RequestDialog urls={listener!.urls} />)}>
              Send a request
            </Button>
          )}
        </>
      )}
      {!busy && triggers.length > 1 && (
        <Select
          aria-label="Start from"
          value={startingTrigger(bench)}
          options={triggers.map((name) => [name, `From ${name}`])}
          onChange={(trigger) => bench.view.setState({ trigger })}
        />
      )}
      <Button
        kind={busy ? undefined : 'primary'}
        icon={busy ? Square : Play}
        title={busy ? undefined : 'Ctrl+Enter'}
        onClick={() => (busy ? bench.runs.stop() : runWorkflow(bench))}
      >
        {busy ? 'Stop' : 'Run workflow'}
      </Button>
    </div>
  );
}
