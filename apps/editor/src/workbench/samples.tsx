import { FlaskConical, Play, Plus, Radio } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { navigate } from 'wouter/use-browser-location';
import { api, withQuery } from '../api/client.ts';
import { refresh, useApi } from '../api/queries.ts';
import type { Execution, ItemPage, List, Page, RunPage, Sample } from '../api/types.ts';
import { executionPath, StatusBadge } from '../executions/status.tsx';
import { itemsPath } from '../runs/job-runs.ts';
import type { Ended } from '../runs/manual-runs.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { ask } from '../ui/form.tsx';
import { brief, moment } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { useBench, useStored } from './bench.ts';
import { ItemsDialog } from './items-dialog.tsx';
import { pinItems, presentOutput } from './node-actions.ts';

const RECENT = 8;

const gist = (items: Sample['items']): string => brief(items[0]?.json.body ?? items[0]?.json ?? 'No items');

function EventGist({ id }: { id: string }): ReactNode {
  const [run] = useApi<RunPage>(`/executions/${id}/runs`, { fixed: true }).data?.data ?? [];
  const outlet = run && { jobId: id, runId: run.id, output: Math.max(0, run.outputs.findIndex(Boolean)) };
  const page = useApi<ItemPage>(outlet && itemsPath(outlet, { limit: 1 }), { fixed: true }).data;
  return <code className="clipped">{page ? gist(page.data.map(({ item }) => item)) : '…'}</code>;
}

function RecentEvents({
  workflowId,
  onTake,
}: {
  workflowId: string;
  onTake: (executionId: string) => void;
}): ReactNode {
  return (
    <Dialog title="Take a sample from production" wide>
      <Loaded query={useApi<Page<Execution>>(withQuery('/executions', { workflowId, manual: false, limit: RECENT }))}>
        {({ data }) => (
          <div>
            {data.length === 0 && <Empty icon={Radio} title="No production events yet" />}
            {data.map(({ id, status, startedAt }) => (
              <div key={id} className="list-row">
                <div className="grow clipped">
                  <EventGist id={id} />
                  <small>{moment(startedAt)}</small>
                </div>
                <StatusBadge status={status} />
                <Button onClick={() => onTake(id)}>Take</Button>
              </div>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

/** A trigger's named events, to be run one by one or all together. */
export function Samples({ trigger }: { trigger: string }): ReactNode {
  const bench = useBench();
  const workflowId = useStored()?.id;
  const busy = useStore(bench.runs.store, (state) => state.busy);
  const path = `/workflows/${workflowId}/samples`;
  const samples = useApi<List<Sample>>(workflowId && path).data?.data.filter(({ node }) => node === trigger) ?? [];
  const [outcomes, setOutcomes] = useState<ReadonlyMap<string, Ended | undefined>>(new Map());

  async function change(name: string, body?: object): Promise<void> {
    await bench.saver.flush();
    const own = `${path}/${encodeURIComponent(trigger)}/${encodeURIComponent(name)}`;
    await (body ? api.put(own, body) : api.delete(own));
    await refresh(path);
  }
  async function run(chosen: Sample[]): Promise<void> {
    setOutcomes((known) => new Map([...known].filter(([name]) => !chosen.some((each) => each.name === name))));
    for (const { name } of chosen) {
      const ended = await bench.runs.runFrom(trigger, { sample: name });
      setOutcomes((known) => new Map(known).set(name, ended));
      if (ended?.status === 'canceled') return;
    }
  }
  const create = async (): Promise<void> =>
    openDialog(
      <ItemsDialog
        named
        title="New sample"
        action="Save"
        items={await presentOutput(bench, trigger)}
        onSave={(items, name) => change(name, { items })}
      />,
    );
  const take = (executionId: string): void =>
    ask('Name the sample', 'Name', '', 'Save', (name) => change(name, { executionId }));
  const edit = ({ name, items }: Sample): void =>
    openDialog(
      <ItemsDialog
        title={`Edit ${name}`}
        action="Save"
        items={items}
        onSave={(changed) => change(name, { items: changed })}
      />,
    );

  return (
    <>
      {bench.canEdit && (
        <div className="row wrap">
          <Button icon={Play} disabled={busy || samples.length === 0} onClick={() => run(samples)}>
            Run all
          </Button>
          <Button icon={Plus} disabled={!workflowId} onClick={create}>
            New
          </Button>
          <Button
            icon={Radio}
            disabled={!workflowId}
            onClick={() => openDialog(<RecentEvents workflowId={workflowId!} onTake={take} />)}
          >
            From production
          </Button>
        </div>
      )}
      {samples.length === 0 && (
        <Empty icon={FlaskConical} title="No samples yet">
          <p>Keep one for each kind of event, and run them all after a change.</p>
        </Empty>
      )}
      <ul>
        {samples.map((sample) => {
          const { name, items } = sample;
          const outcome = outcomes.get(name);
          return (
            <li key={name} className="list-row">
              <div className="grow clipped">
                <strong>{name}</strong>
                <small className="clipped">{outcome ? `Ended at ${outcome.runs.at(-1)?.node}` : gist(items)}</small>
              </div>
              {outcome && <StatusBadge status={outcome.status} />}
              {bench.canEdit && (
                <IconButton icon={Play} label={`Run ${name}`} disabled={busy} onClick={() => run([sample])} />
              )}
              <Menu
                label={`Actions for ${name}`}
                items={[
                  outcome && {
                    label: 'Open its execution',
                    run: () => navigate(executionPath({ id: outcome.jobId, workflowId: workflowId! })),
                  },
                  bench.canEdit && { label: 'Pin it', run: () => pinItems(bench, trigger, items) },
                  bench.canEdit && { label: 'Edit', run: () => edit(sample) },
                  bench.canEdit && { label: 'Delete', danger: true, run: () => change(name) },
                ]}
              />
            </li>
          );
        })}
      </ul>
    </>
  );
}
