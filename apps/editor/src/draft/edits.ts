import { renameReferences } from '@millrace/partial-runs';
import type { Item, WorkflowNode } from '@millrace/workflow';
import type { Fragment } from './draft.ts';
import { connectionsOf, type Link, linkId, linksOf } from './links.ts';

// Each edit gives a new draft, in which whatever did not change keeps its identity.

export const MOST_PINNED = 12 * 1024 * 1024;

export function changeLinks<T extends Fragment>(draft: T, change: (links: Link[]) => Link[]): T {
  return { ...draft, connections: connectionsOf(change(linksOf(draft.connections))) };
}

export function connect<T extends Fragment>(draft: T, ...added: Link[]): T {
  return changeLinks(draft, (links) => [...links, ...added]);
}

export function disconnect<T extends Fragment>(draft: T, ids: string[]): T {
  return changeLinks(draft, (links) => links.filter((link) => !ids.includes(linkId(link))));
}

export function changeNodes<T extends Fragment>(
  draft: T,
  names: Iterable<string>,
  change: (node: WorkflowNode) => Partial<WorkflowNode>,
): T {
  const chosen = new Set(names);
  return { ...draft, nodes: draft.nodes.map((node) => (chosen.has(node.name) ? { ...node, ...change(node) } : node)) };
}

export function moveNodes<T extends Fragment>(draft: T, places: ReadonlyMap<string, [number, number]>): T {
  return changeNodes(draft, places.keys(), ({ name }) => ({ position: places.get(name) }));
}

/** These nodes alone, with the connections among them and their pins. */
export function only<T extends Fragment>(draft: T, keeps: (name: string) => boolean): T {
  return {
    ...changeLinks(draft, (links) => links.filter(({ from, to }) => keeps(from) && keeps(to))),
    nodes: draft.nodes.filter(({ name }) => keeps(name)),
    pinData: Object.fromEntries(Object.entries(draft.pinData).filter(([name]) => keeps(name))),
  };
}

/** What led into a node's first input is joined to what its first output led to. */
function bridged(links: Link[], name: string): Link[] {
  const main = links.filter(({ kind }) => kind === 'main');
  const before = main.filter(({ to, input }) => to === name && input === 0);
  const after = main.filter(({ from, output }) => from === name && output === 0);
  const bridges = before.flatMap((link) => after.map(({ to, input }) => ({ ...link, to, input })));
  return [...links, ...bridges.filter(({ from, to }) => from !== to)].filter(
    ({ from, to }) => from !== name && to !== name,
  );
}

export function removeNodes<T extends Fragment>(draft: T, names: string[]): T {
  const gone = new Set(names);
  return only(
    changeLinks(draft, (links) => names.reduce(bridged, links)),
    (name) => !gone.has(name),
  );
}

/** Connections, pins and mentions in expressions follow. */
export function renameNodes<T extends Fragment>(draft: T, names: ReadonlyMap<string, string>): T {
  const renamed = (name: string): string => names.get(name) ?? name;
  return {
    ...changeLinks(draft, (links) =>
      links.map((link) => ({ ...link, from: renamed(link.from), to: renamed(link.to) })),
    ),
    nodes: draft.nodes.map((node) => {
      const parameters = renameReferences(node.parameters, names);
      return parameters === node.parameters && !names.has(node.name)
        ? node
        : { ...node, parameters, name: renamed(node.name) };
    }),
    pinData: Object.fromEntries(Object.entries(draft.pinData).map(([name, items]) => [renamed(name), items])),
  };
}

/** `Webhook` becomes `Webhook1`, and `Webhook1` becomes `Webhook2`. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  const stem = wanted.replace(/\d{1,9}$/, '');
  let name = wanted;
  for (let number = Number(wanted.slice(stem.length)) + 1; taken.has(name); number++) name = `${stem}${number}`;
  return name;
}

/** Without items, it unpins. */
export function setPin<T extends Fragment>(draft: T, name: string, items?: Item[]): T {
  if (items?.some(({ binary }) => binary && Object.keys(binary).length > 0)) {
    throw new Error('An output that has files cannot be pinned');
  }
  const { [name]: _old, ...others } = draft.pinData;
  if (!items) return { ...draft, pinData: others };
  const pinData = { ...others, [name]: items.map(({ json }) => ({ json })) };
  if (JSON.stringify(pinData).length > MOST_PINNED) throw new Error("A workflow's pins may total 12 MB");
  return { ...draft, pinData };
}
