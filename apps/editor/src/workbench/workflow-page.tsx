import { ReactFlowProvider, useReactFlow } from '@xyflow/react';
import { CircleAlert } from 'lucide-react';
import { messageOf } from '@millrace/workflow';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useStore } from 'zustand';
import { ApiError, useLink } from '../api/client.ts';
import { useKeys } from '../canvas/keys.ts';
import { isNote } from '../draft/draft.ts';
import { takeJob } from '../runs/taking.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Empty, Spinner } from '../ui/notice.tsx';
import { attempt, toast } from '../ui/toasts.tsx';
import { Workspace } from '../ui/workspace.tsx';
import { BenchCanvas } from './bench-canvas.tsx';
import { NodeDock, RunLog } from './bench-dock.tsx';
import { BenchHeader } from './bench-header.tsx';
import { Bench, BenchContext, useBench, useDraft, useStored } from './bench.ts';
import { useClipboard } from './clipboard.ts';
import { closePanels, commandsOf } from './commands.tsx';
import { FindingsPanel } from './findings.tsx';
import { NodePanel } from './node-panel.tsx';
import { NotePanel } from './note-panel.tsx';
import { useSafeguards } from './saving-state.tsx';

const NEW = 'new';

/** `?from=` names a job whose data is to be taken into the draft. */
async function arrive(bench: Bench): Promise<void> {
  if (!bench.canEdit) return;
  if (bench.saver.recover()) toast('Edits that had not been saved are back');
  const jobId = new URLSearchParams(location.search).get('from');
  if (!jobId) return bench.runs.resume();
  navigate(location.pathname, { replace: true });
  const failed = await takeJob(jobId, bench.history, bench.runs);
  if (failed !== undefined) bench.open(failed);
  toast("The draft now has this execution's data. Undo brings back the earlier pins");
}

function Workbench(): ReactNode {
  const bench = useBench();
  const flow = useReactFlow();
  const id = useStored()?.id;
  const { open, showsLog, showsFindings } = useStore(bench.view);
  const node = useDraft().nodes.find((each) => open !== undefined && each.id === open);
  useKeys(commandsOf(bench, flow));
  useClipboard(bench, flow);
  useSafeguards(bench);
  useEffect(() => attempt(() => arrive(bench)), [bench]);
  useEffect(() => {
    if (id && location.pathname === `/workflow/${NEW}`) navigate(`/workflow/${id}`, { replace: true });
  }, [id]);

  const dock = showsLog ? <RunLog /> : node && !isNote(node) && <NodeDock key={node.id} node={node} />;
  const Panel = node && isNote(node) ? NotePanel : NodePanel;
  const side = showsFindings ? (
    <FindingsPanel onClose={() => closePanels(bench)} />
  ) : (
    node && <Panel key={node.id} node={node} />
  );
  const guarded = (part: ReactNode): ReactNode => part && <Boundary resetOn={node}>{part}</Boundary>;
  return <Workspace header={<BenchHeader />} canvas={<BenchCanvas />} dock={guarded(dock)} side={guarded(side)} />;
}

export function WorkflowPage({ id }: { id: string }): ReactNode {
  const [opened, setOpened] = useState<{ key: number; bench?: Bench; error?: unknown }>({ key: 0 });
  const { bench, error, key } = opened;
  const isCutOff = useLink(({ offline, expired }) => offline || expired);
  // A new workflow gets its id while it is open.
  const isOpen = bench !== undefined && (bench.saver.stored?.id ?? NEW) === id;
  const needsOpening = useEffectEvent(() => !isOpen);
  useEffect(() => {
    if (isCutOff || !needsOpening()) return undefined;
    let isWanted = true;
    const show = (outcome: object): void => void (isWanted && setOpened((last) => ({ key: last.key + 1, ...outcome })));
    (id === NEW ? Promise.resolve(new Bench()) : Bench.open(id)).then(
      (bench) => show({ bench }),
      (error: unknown) => show({ error }),
    );
    return () => void (isWanted = false);
  }, [id, isCutOff]);

  if (error) {
    return (
      <main className="workspace">
        <Empty
          icon={CircleAlert}
          title={error instanceof ApiError && error.status === 404 ? 'There is no such workflow' : messageOf(error)}
        />
      </main>
    );
  }
  if (!bench || (!isOpen && id !== NEW)) return <Spinner />;
  return (
    <BenchContext key={key} value={bench}>
      <ReactFlowProvider>
        <Workbench />
      </ReactFlowProvider>
    </BenchContext>
  );
}
