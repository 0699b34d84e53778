import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { withQuery } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import type { ItemPage, List, Run } from '../api/types.ts';
import { executionOf, itemsPath, type Outlet } from '../runs/job-runs.ts';
import { IconButton } from '../ui/button.tsx';
import { number } from '../ui/format.ts';
import { Loaded } from '../ui/notice.tsx';
import { JsonText } from './item-views.tsx';

const MOST_SHOWN = 200;

interface Ancestor {
  runId: Run['id'];
  node: string;
  output: number;
  item: number;
}

function Origin({ jobId, ancestor, first }: { jobId: string; ancestor: Ancestor; first: boolean }): ReactNode {
  const [open, setOpen] = useState(first);
  const path = itemsPath({ ...ancestor, jobId }, { offset: ancestor.item, limit: 1 });
  const page = useApi<ItemPage>(open ? path : undefined, { fixed: true });
  return (
    <details className="origin" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <strong>{ancestor.node}</strong> <span className="muted">item {number(ancestor.item + 1)}</span>
      </summary>
      {open && <Loaded query={page}>{({ data: [found] }) => found && <JsonText json={found.item.json} />}</Loaded>}
    </details>
  );
}

/** The items that one item came from, nearest first. */
export function Lineage({ outlet, item, onClose }: { outlet: Outlet; item: number; onClose: () => void }): ReactNode {
  const { jobId, runId, output } = outlet;
  const path = withQuery(`/executions/${executionOf(jobId)}/runs/${runId}/lineage`, { output, item });
  return (
    <section className="pane" aria-label="Origin">
      <header>
        <h2 className="grow">Item {number(item + 1)} came from</h2>
        <IconButton icon={X} label="Back to the input" onClick={onClose} />
      </header>
      <div className="pane-body" tabIndex={0}>
        <Loaded query={useApi<List<Ancestor>>(path, { fixed: true })}>
          {({ data }) => (
            <>
              {data.length === 0 && <p className="muted padded">It is linked to no earlier item.</p>}
              {data.slice(0, MOST_SHOWN).map((ancestor, index) => (
                <Origin key={`${path} ${index}`} jobId={jobId} ancestor={ancestor} first={index === 0} />
              ))}
              {data.length > MOST_SHOWN && <p className="muted padded">And {number(data.length - MOST_SHOWN)} more</p>}
            </>
          )}
        </Loaded>
      </div>
    </section>
  );
}
