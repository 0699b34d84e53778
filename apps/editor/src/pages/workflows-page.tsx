import { Plus, SearchX, Upload, Workflow as WorkflowIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { useWorkflows } from '../api/queries.ts';
import type { Workflow } from '../api/types.ts';
import { readImport } from '../draft/importing.ts';
import { RecentTotals } from '../overview/recent-totals.tsx';
import { Button } from '../ui/button.tsx';
import { date, moment, number } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Page, SearchBox } from '../ui/page.tsx';
import { Select } from '../ui/select.tsx';
import { Table } from '../ui/table.tsx';
import { chooseFile } from '../ui/transfer.tsx';
import { archive, duplicate, exportStored, remove, restore } from './workflow-actions.ts';
import { WorkflowState } from './workflow-state.tsx';

const PAGE = 50;

const FILTERS: Record<string, (workflow: Workflow) => boolean> = {
  All: ({ isArchived }) => !isArchived,
  Published: ({ active }) => active,
  'Not published': ({ active, isArchived }) => !active && !isArchived,
  Archived: ({ isArchived }) => isArchived,
};

const ORDERS: Record<string, (a: Workflow, b: Workflow) => number> = {
  'Last changed': (a, b) => b.updatedAt.localeCompare(a.updatedAt),
  'Last created': (a, b) => b.createdAt.localeCompare(a.createdAt),
  'By name': (a, b) => a.name.localeCompare(b.name),
};

const choices = (record: object): [string, string][] => Object.keys(record).map((key) => [key, key]);

async function importFile(): Promise<void> {
  const file = await chooseFile('.json,application/json');
  const { name = file.name.replace(/\.json$/i, ''), ...content } = await readImport(await file.text());
  navigate(`/workflow/${(await api.post<Workflow>('/workflows', { name: name.slice(0, 128), ...content })).id}`);
}

function Actions({ workflow }: { workflow: Workflow }): ReactNode {
  const canWrite = useCan('workflows:write');
  const { id, name, isArchived } = workflow;
  return (
    <Menu
      label={`Actions for ${name}`}
      items={[
        { label: 'Executions', run: () => navigate(`/workflow/${id}/executions`) },
        { label: 'Export', run: () => exportStored(id) },
        canWrite && { label: 'Duplicate', run: () => duplicate(id) },
        canWrite && !isArchived && { label: 'Archive', danger: true, separated: true, run: () => archive(workflow) },
        canWrite && isArchived && { label: 'Restore', separated: true, run: () => restore(id) },
        canWrite && isArchived && { label: 'Delete', danger: true, run: () => remove(workflow) },
      ]}
    />
  );
}

function WorkflowList({ workflows }: { workflows: Workflow[] }): ReactNode {
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState('All');
  const [order, setOrder] = useState('Last changed');
  const [limit, setLimit] = useState(PAGE);
  const fits = ({ name, tags }: Workflow): boolean =>
    [name, ...tags.map((tag) => tag.name)].some((text) => text.toLowerCase().includes(search.trim().toLowerCase()));
  const found = workflows.filter(FILTERS[filter]!).filter(fits).sort(ORDERS[order]);
  return (
    <>
      <div className="row">
        <SearchBox label="Search by name or tag" value={search} onChange={setSearch} />
        <Select aria-label="Show" value={filter} options={choices(FILTERS)} onChange={setFilter} />
        <Select aria-label="Order" value={order} options={choices(ORDERS)} onChange={setOrder} />
      </div>
      {found.length === 0 ? (
        <Empty icon={SearchX} title="No workflow matches" />
      ) : (
        <Table
          label="Workflows"
          rows={found.slice(0, limit)}
          keyOf={({ id }) => id}
          columns={[
            {
              title: 'Name',
              kind: 'main',
              cell: ({ id, name, tags, description }) => (
                <span className="row">
                  <Link href={`/workflow/${id}`} className="row-link">
                    {name}
                  </Link>
                  {tags.map((tag) => (
                    <span key={tag.id} className="badge">
                      {tag.name}
                    </span>
                  ))}
                  <span className="muted clipped">{description}</span>
                </span>
              ),
            },
            { title: 'State', cell: (workflow) => <WorkflowState workflow={workflow} /> },
            { title: 'Changed', cell: ({ updatedAt }) => moment(updatedAt) },
            { title: 'Created', cell: ({ createdAt }) => date(createdAt) },
            { title: 'Actions', kind: 'actions', cell: (workflow) => <Actions workflow={workflow} /> },
          ]}
        />
      )}
      {found.length > limit && (
        <Button className="more" onClick={() => setLimit(limit + PAGE)}>
          Show more of {number(found.length)}
        </Button>
      )}
    </>
  );
}

export function WorkflowsPage(): ReactNode {
  const actions = useCan('workflows:write') && (
    <>
      <Button icon={Upload} onClick={importFile}>
        Import
      </Button>
      <Button kind="primary" icon={Plus} onClick={() => navigate('/workflow/new')}>
        New workflow
      </Button>
    </>
  );
  return (
    <Page title="Workflows" about="Drafts save themselves. Production runs only what you publish." actions={actions}>
      <RecentTotals />
      <Loaded query={useWorkflows()}>
        {(workflows) =>
          workflows.length > 0 ? (
            <WorkflowList workflows={workflows} />
          ) : (
            <Empty icon={WorkflowIcon} title="No workflows yet">
              <p>Start on an empty canvas, or import a file that was exported from n8n.</p>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
