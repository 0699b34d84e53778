import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { List as ListIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, everyPage } from '../api/client.ts';
import type { List, Workflow } from '../api/types.ts';
import { IconButton } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Picker } from '../ui/picker.tsx';
import { TextControl } from './controls.tsx';
import { type NodeForm, useNodeForm } from './form-context.ts';
import type { Control } from './value-field.tsx';

/** Stands for the list of this instance's workflows, which no node has to provide. */
export const WORKFLOWS = '@workflows';

export interface Entry {
  name: string;
  value: string | number;
}

async function readList(node: NodeForm['node'], list: string, search?: string): Promise<Entry[]> {
  if (list !== WORKFLOWS)
    return (await api.post<List<Entry>>(`/node-types/${encodeURIComponent(node.type)}/options`, { node, list, search }))
      .data;
  const workflows = await everyPage<Workflow>('/workflows?excludePinnedData=true');
  return workflows
    .filter(({ isArchived }) => !isArchived)
    .map(({ id, name }) => ({ name, value: id }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function useList(node: NodeForm['node'], list: string, search?: string): UseQueryResult<Entry[]> {
  return useQuery({
    queryKey: ['pick list', node.id, list, search],
    queryFn: () => readList(node, list, search),
    gcTime: 0,
    retry: false,
  });
}

interface Picking {
  label: string;
  list: string;
  onPick: (entry: Entry) => void;
}

/** What was loaded is filtered as one types. The service is asked to search only when nothing of it matches. */
function PickDialog({ node, label, list, onPick }: Picking & Pick<NodeForm, 'node'>): ReactNode {
  const [search, setSearch] = useState<string>();
  return (
    <Dialog title={`Choose: ${label}`}>
      <Loaded query={useList(node, list, search)}>
        {(entries) => (
          <Picker
            label="Search"
            initial={search}
            options={entries.map((entry) => ({ label: entry.name, pick: () => onPick(entry) }))}
            onNothing={list === WORKFLOWS ? undefined : setSearch}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

export function PickButton(props: Picking): ReactNode {
  const { node } = useNodeForm();
  return (
    <IconButton
      icon={ListIcon}
      label={`Choose ${props.label} from a list`}
      onClick={() => openDialog(<PickDialog node={node} {...props} />)}
    />
  );
}

/** Text that can also be chosen from a list. */
export function PickControl({ list, onPick, ...control }: Control & Partial<Picking>): ReactNode {
  return (
    <div className="row top tight">
      <TextControl {...control} />
      {list && (
        <PickButton label={control.label} list={list} onPick={onPick ?? (({ value }) => control.onChange(value))} />
      )}
    </div>
  );
}
