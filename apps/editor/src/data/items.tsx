import type { Item, JsonObject } from '@millrace/workflow';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useApi } from '../api/queries.ts';
import type { ItemPage } from '../api/types.ts';
import { executionOf, itemsPath, type Outlet } from '../runs/job-runs.ts';
import { IconButton } from '../ui/button.tsx';
import { count, number } from '../ui/format.ts';
import { Failure, Spinner } from '../ui/notice.tsx';
import { SearchBox } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { merged } from './fields.ts';
import { FilesView } from './files-view.tsx';
import { type Choice, JsonView, TableView } from './item-views.tsx';
import { SchemaView } from './schema-view.tsx';

const PAGE = 50;
const VIEWS = ['Schema', 'Table', 'JSON', 'Files'] as const;

type Side = 'Input' | 'Output';

const useViews = create(
  persist((): Record<Side, (typeof VIEWS)[number]> => ({ Input: 'Schema', Output: 'Table' }), {
    name: 'millrace.views',
  }),
);

interface Props {
  side: Side;
  /** Items on the server, of which one page at a time is read, or a pin. */
  source: Outlet | Item[];
  /** The expression that gives one of these items. */
  root: string;
  choice?: Choice;
}

function pageOfPin(items: Item[], offset: number, search: string): ItemPage {
  const found = items
    .map((item, index) => ({ index, item }))
    .filter(({ item }) => !search || JSON.stringify(item.json).toLowerCase().includes(search.toLowerCase()));
  return { total: found.length, data: found.slice(offset, offset + PAGE) };
}

export function Items({ side, source, root, choice }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const search = useSettled(typed);
  const [place, setPlace] = useState({ search, offset: 0 });
  const offset = place.search === search ? place.offset : 0;
  const isPin = Array.isArray(source);
  const read = useApi<ItemPage>(isPin ? undefined : itemsPath(source, { offset, limit: PAGE, search }), {
    fixed: true,
    keep: true,
  });
  const page = isPin ? pageOfPin(source, offset, search) : read.data;
  const [hasChosen, setHasChosen] = useState(false);
  const wanted = useViews((views) => views[side]);
  if (!page) return <div className="padded">{read.error ? <Failure error={read.error} /> : <Spinner />}</div>;

  const { data: items, total } = page;
  const views = items.some(({ item }) => item.binary) ? VIEWS : VIEWS.slice(0, -1);
  const shape = (merged(items.map(({ item }) => item.json)) ?? {}) as JsonObject;
  const hasOnlyFiles = views.includes('Files') && Object.keys(shape).length === 0;
  const view = hasOnlyFiles && !hasChosen ? 'Files' : views.includes(wanted) ? wanted : 'Table';
  return (
    <>
      <div className="pane-tools">
        <Tabs
          small
          label={`${side} view`}
          tabs={views}
          value={view}
          onChange={(chosen) => {
            setHasChosen(true);
            useViews.setState({ [side]: chosen });
          }}
        />
        <SearchBox label={`Search the ${side.toLowerCase()}`} placeholder="Search" value={typed} onChange={setTyped} />
      </div>
      <div className="pane-body" tabIndex={0} role="group" aria-label={`${side} items`}>
        {items.length === 0 ? (
          <p className="muted padded">{search ? 'No item matches' : 'No items'}</p>
        ) : view === 'Schema' ? (
          <SchemaView root={root} value={shape} />
        ) : view === 'Table' ? (
          <TableView items={items} root={root} shape={shape} choice={choice} />
        ) : view === 'JSON' || isPin ? (
          <JsonView items={items} choice={choice} />
        ) : (
          <FilesView executionId={executionOf(source.jobId)} items={items} />
        )}
      </div>
      <div className="pane-foot">
        <span className="grow">
          {total > PAGE && `${number(offset + 1)}–${number(offset + items.length)} of `}
          {count(total, 'item')}
        </span>
        {total > PAGE && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous page"
              disabled={offset === 0}
              onClick={() => setPlace({ search, offset: offset - PAGE })}
            />
            <IconButton
              icon={ChevronRight}
              label="Next page"
              disabled={offset + PAGE >= total}
              onClick={() => setPlace({ search, offset: offset + PAGE })}
            />
          </>
        )}
      </div>
    </>
  );
}
