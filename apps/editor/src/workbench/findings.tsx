import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import type { Finding, List } from '../api/types.ts';
import { changeNodes } from '../draft/edits.ts';
import { asText } from '../parameters/value-field.tsx';
import { Button } from '../ui/button.tsx';
import { Empty, Notice } from '../ui/notice.tsx';
import { SidePanel } from '../ui/side-panel.tsx';
import { type Bench, useBench, useStored } from './bench.ts';

/** The rule for what keeps a node from running. Ignoring it would mend nothing. */
const CANNOT_RUN = 'cannot-run';

/** What the linter says of the draft as it was last saved. */
export function useFindings(): Finding[] {
  const stored = useStored();
  const { data } = useQuery({
    queryKey: ['findings', stored?.id, stored?.revision],
    queryFn: ({ signal }) => api.get<List<Finding>>(`/workflows/${stored!.id}/findings`, signal),
    enabled: stored !== undefined,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return data?.data ?? [];
}

function silence(bench: Bench, name: string, rule: string): void {
  bench.edit((draft) =>
    changeNodes(draft, [name], ({ notes }) => ({ notes: `${asText(notes)}\nmillrace-ignore: ${rule}`.trim() })),
  );
}

export function FindingNotice({ finding, children }: { finding: Finding; children?: ReactNode }): ReactNode {
  const { severity, message, mend, rule } = finding;
  return (
    <Notice tone={severity}>
      <strong>{message}</strong>
      <p>{mend}</p>
      <div className="row wrap">
        <code className="muted grow">{rule}</code>
        {children}
      </div>
    </Notice>
  );
}

function Listed({ findings, links }: { findings: Finding[]; links?: boolean }): ReactNode {
  const bench = useBench();
  return findings.map((finding, index) => {
    const { node, rule } = finding;
    return (
      <FindingNotice key={index} finding={finding}>
        {node !== null && links && <Button onClick={() => bench.open(node)}>Open {node}</Button>}
        {node !== null && bench.canEdit && rule !== CANNOT_RUN && (
          <Button onClick={() => silence(bench, node, rule)}>Ignore here</Button>
        )}
      </FindingNotice>
    );
  });
}

/** What keeps a node from running is in its panel already. */
export function NodeFindings({ name }: { name: string }): ReactNode {
  return <Listed findings={useFindings().filter(({ node, rule }) => node === name && rule !== CANNOT_RUN)} />;
}

export function FindingsPanel({ onClose }: { onClose: () => void }): ReactNode {
  const findings = useFindings();
  return (
    <SidePanel label="Findings" onClose={onClose}>
      <div className="side-body" tabIndex={0}>
        {findings.length === 0 && <Empty icon={CircleCheck} title="The linter finds nothing" />}
        <Listed findings={findings} links />
      </div>
    </SidePanel>
  );
}
