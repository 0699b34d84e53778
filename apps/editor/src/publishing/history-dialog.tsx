import { type ReactNode, useState } from 'react';
import { api } from '../api/client.ts';
import { useAll, useApi } from '../api/queries.ts';
import type { Diagram, Version } from '../api/types.ts';
import { differences } from '../draft/differences.ts';
import { only } from '../draft/edits.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, useClose } from '../ui/dialog.tsx';
import { Check, Form } from '../ui/form.tsx';
import { moment } from '../ui/format.ts';
import { Loaded } from '../ui/notice.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { toast } from '../ui/toasts.tsx';
import type { Bench } from '../workbench/bench.ts';
import { DifferenceList } from './difference-list.tsx';

const MOST_SHOWN = 200;

function Chosen({ bench, versionId }: { bench: Bench; versionId: string }): ReactNode {
  const close = useClose()!;
  const { id, activeVersion } = bench.saver.stored!;
  const sides = activeVersion ? ['Against production', 'Against the draft'] : ['Against the draft'];
  const [side, setSide] = useState(sides[0]!);
  const { nodes, connections } = side === 'Against production' ? activeVersion! : bench.draft;
  async function rollBack(): Promise<void> {
    await api.post(`/workflows/${id}/publish`, { versionId });
    await bench.saver.refresh();
    toast('Production now runs that version. The draft is as it was');
  }
  function restore(version: Diagram): void {
    const names = new Set(version.nodes.map(({ name }) => name));
    bench.edit((draft) =>
      only({ ...draft, nodes: version.nodes, connections: version.connections }, (name) => names.has(name)),
    );
    close();
  }
  return (
    <Loaded query={useApi<Diagram>(`/workflows/${id}/versions/${versionId}`, { fixed: true })}>
      {(version) => {
        const comparison = (
          <>
            <Tabs small label="Compare" tabs={sides} value={side} onChange={setSide} />
            <DifferenceList differences={differences({ nodes, connections }, version)} same="They are the same." />
          </>
        );
        if (!bench.canEdit) return <div className="stack">{comparison}</div>;
        return (
          <Form
            action="Publish this version"
            disabled={versionId === activeVersion?.versionId}
            onSubmit={rollBack}
            beside={<Button onClick={() => restore(version)}>Restore to the draft</Button>}
          >
            {comparison}
          </Form>
        );
      }}
    </Loaded>
  );
}

export function HistoryDialog({ bench }: { bench: Bench }): ReactNode {
  const { id, activeVersion } = bench.saver.stored!;
  const [withDrafts, setWithDrafts] = useState(!activeVersion);
  const [wanted, setWanted] = useState<string>();
  const isLive = (versionId: string): boolean => versionId === activeVersion?.versionId;
  return (
    <Dialog title="History" wide>
      <Loaded query={useAll<Version>(`/workflows/${id}/history`)}>
        {(all) => {
          const versions = all
            .filter(({ publishedAt, versionId }) => withDrafts || publishedAt || isLive(versionId))
            .slice(0, MOST_SHOWN);
          const chosen = wanted ?? versions[0]?.versionId;
          return (
            <div className="history">
              <div className="stack tight">
                <Check label="Saved drafts too" checked={withDrafts} onChange={setWithDrafts} />
                <div className="versions">
                  {versions.map(({ versionId, name, createdAt, publishedAt }) => (
                    <button
                      key={versionId}
                      type="button"
                      className="list-row"
                      aria-pressed={versionId === chosen}
                      onClick={() => setWanted(versionId)}
                    >
                      <span className="grow clipped">
                        <strong>{name ?? (publishedAt || isLive(versionId) ? 'Unnamed version' : 'Draft')}</strong>
                        <small>{moment(publishedAt ?? createdAt)}</small>
                      </span>
                      {isLive(versionId) && <span className="badge success">Live</span>}
                    </button>
                  ))}
                </div>
              </div>
              {chosen && <Chosen bench={bench} versionId={chosen} />}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
