import type { Connections, Edge } from '@millrace/workflow';

/** One connection of any kind: `main`, or one that Millrace only keeps, such as `ai_tool`. */
export interface Link extends Edge {
  kind: string;
}

export const linkId = ({ from, output, to, input, kind }: Link): string =>
  JSON.stringify([from, output, to, input, kind]);

export function linksOf(connections: Connections): Link[] {
  return Object.entries(connections).flatMap(([from, kinds]) =>
    Object.entries(kinds).flatMap(([kind, outputs]) =>
      outputs.flatMap((targets, output) =>
        (targets ?? []).map(({ node, index }) => ({ from, output, to: node, input: index, kind })),
      ),
    ),
  );
}

function outputsOf(links: Link[]): Connections[string][string] {
  const length = Math.max(...links.map(({ output }) => output)) + 1;
  return Array.from({ length }, (_, index) =>
    links
      .filter(({ output }) => output === index)
      .map(({ to, kind, input }) => ({ node: to, type: kind, index: input })),
  );
}

function grouped<T>(links: Link[], key: 'from' | 'kind', of: (group: Link[]) => T): Record<string, T> {
  return Object.fromEntries([...Map.groupBy(links, (link) => link[key])].map(([name, group]) => [name, of(group)]));
}

/** A link that is given twice is kept once. */
export function connectionsOf(links: Link[]): Connections {
  const distinct = [...new Map(links.map((link) => [linkId(link), link])).values()];
  return grouped(distinct, 'from', (own) => grouped(own, 'kind', outputsOf));
}
