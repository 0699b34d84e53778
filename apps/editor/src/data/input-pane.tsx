import { ArrowRightToLine } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '../api/types.ts';
import type { Outlet } from '../runs/job-runs.ts';
import { Empty, Spinner } from '../ui/notice.tsx';
import { Select } from '../ui/select.tsx';
import { rootOf } from './fields.ts';
import { Items } from './items.tsx';
import { type Sources, useNodeRuns } from './sources.ts';

interface Props {
  sources: Sources;
  node: string;
  /** The run of the node that is shown, and its job. */
  run?: Run;
  jobId?: string;
  /** Offered when there is no input. */
  action?: ReactNode;
}

export function InputPane({ sources, node, run, jobId, action }: Props): ReactNode {
  const { topology, locate, pinOf } = sources;
  const earlier = topology.graph.upstream(node);
  const direct = topology.sources(node).map(({ from }) => from);
  const fed = (name: string) =>
    locate(name)?.jobId === jobId ? run?.sources.find((source) => source?.node === locate(name)?.name) : undefined;
  const [wanted, setWanted] = useState<string>();
  const name =
    wanted !== undefined && earlier.has(wanted)
      ? wanted
      : (direct.find(fed) ?? direct.find((each) => pinOf(each) ?? locate(each)) ?? direct[0]);
  const found = useNodeRuns(sources, name);

  const output = name === undefined ? 0 : earlier.get(name)!.output;
  const isPast = ({ startedAt }: Run): boolean => !run || found.jobId !== jobId || startedAt <= run.startedAt;
  const last = found.runs.findLast((each) => isPast(each) && each.outputs[output]) ?? found.runs.at(-1);
  const exact = name === undefined ? undefined : fed(name);
  const outlet: Outlet | undefined = last && { jobId: found.jobId!, runId: last.id, output, ...exact };
  const source = (name !== undefined && pinOf(name)) || outlet;
  return (
    <section className="pane" aria-label="Input">
      <header>
        <h2>Input</h2>
        {name !== undefined && (
          <Select
            aria-label="Earlier node"
            value={name}
            options={[...earlier.keys()].map((each) => [each, each])}
            onChange={setWanted}
          />
        )}
      </header>
      {source ? (
        <Items
          key={JSON.stringify([name, outlet])}
          side="Input"
          source={source}
          root={rootOf(direct.includes(name!) ? undefined : name)}
        />
      ) : found.isLoading ? (
        <Spinner />
      ) : (
        <Empty icon={ArrowRightToLine} title={name === undefined ? 'Nothing leads to this node' : 'No input'}>
          {name !== undefined && action}
        </Empty>
      )}
    </section>
  );
}
