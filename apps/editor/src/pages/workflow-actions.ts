import { navigate } from 'wouter/use-browser-location';
import { api } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import type { Named, Workflow } from '../api/types.ts';
import { confirm } from '../ui/form.tsx';
import { toast } from '../ui/toasts.tsx';
import { download } from '../ui/transfer.tsx';

// What can be done to a stored workflow, from the list and from its own menu.

const read = (id: string): Promise<Workflow> => api.get(`/workflows/${id}`);

type Content = Pick<Workflow, 'name' | 'description' | 'nodes' | 'connections' | 'pinData' | 'settings'>;

/** The copy's webhooks get ids of their own from the server. */
export async function saveCopy({ name, description, nodes, connections, pinData, settings }: Content): Promise<void> {
  const copy = await api.post<Workflow>('/workflows', {
    name: `${name.slice(0, 120)} (copy)`,
    nodes: nodes.map(({ webhookId: _webhookId, ...node }) => node),
    description,
    connections,
    pinData,
    settings,
  });
  navigate(`/workflow/${copy.id}`);
}

export async function duplicate(id: string): Promise<void> {
  await saveCopy(await read(id));
}

export function exportFile(workflow: Content & Partial<Workflow>): void {
  const {
    id,
    name,
    nodes,
    connections,
    pinData,
    settings,
    active = false,
    versionId,
    meta,
    nodeGroups,
    tags = [],
  } = workflow;
  const file = {
    id,
    name,
    nodes,
    connections,
    pinData: pinData ?? {},
    settings,
    active,
    versionId,
    meta: meta ?? {},
    nodeGroups,
    tags,
  };
  download(`${name}.json`, JSON.stringify(file, null, 2));
}

export async function exportStored(id: string): Promise<void> {
  exportFile(await read(id));
}

export function warnOfUsers(users: Named[] | undefined, what: string): void {
  if (users?.length) toast(`${what}: ${users.map(({ name }) => name).join(', ')}`, 'warning');
}

export function archive({ id, name }: Named, then: () => unknown = () => refresh('/workflows')): void {
  confirm(
    `Archive ${name}?`,
    'It stops taking events and cannot be called, until you restore it.',
    'Archive',
    async () => {
      warnOfUsers(
        (await api.post<{ calledBy?: Named[] }>(`/workflows/${id}/archive`)).calledBy,
        'It is still called by',
      );
      await then();
    },
  );
}

export async function restore(id: string): Promise<Workflow> {
  const restored = await api.post<Workflow>(`/workflows/${id}/unarchive`);
  await refresh('/workflows');
  return restored;
}

export function remove({ id, name }: Named): void {
  confirm(
    `Delete ${name}?`,
    'Its versions and executions are deleted with it. This cannot be undone.',
    'Delete',
    async () => {
      await api.delete(`/workflows/${id}`);
      await refresh('/workflows');
    },
  );
}
