import { type Fragment, newId } from './draft.ts';
import { connect, freeName, only, renameNodes } from './edits.ts';
import { linksOf } from './links.ts';

/** n8n's clipboard format. */
export function clipboardText(draft: Fragment, names: string[]): string {
  const chosen = new Set(names);
  const { nodes, connections, pinData } = only(draft, (name) => chosen.has(name));
  return JSON.stringify({ nodes, connections, pinData, meta: {} }, null, 2);
}

export interface Pasted<T> {
  draft: T;
  names: string[];
  /** Webhook paths that two nodes now claim. */
  doubledPaths: string[];
}

const pathsOf = ({ nodes }: Fragment): string[] =>
  nodes.flatMap(({ type, parameters: { path } }) =>
    /\.(webhook|formTrigger)$/.test(type) && typeof path === 'string' && path ? [path] : [],
  );

/** The nodes get new ids and free names. Their top left corner comes to lie `at`, or stays where it is. */
export function paste<T extends Fragment>(draft: T, given: Fragment, at?: [number, number]): Pasted<T> {
  const present = new Set(draft.nodes.map(({ name }) => name));
  const taken = new Set([...present, ...given.nodes.map(({ name }) => name)]);
  const names = new Map<string, string>();
  for (const { name } of given.nodes.filter((node) => present.has(node.name))) {
    taken.add(names.set(name, freeName(name, taken)).get(name)!);
  }
  const fragment = renameNodes(given, names);
  const [dx, dy] = [0, 1].map((axis) =>
    at ? at[axis]! - Math.min(...given.nodes.map(({ position }) => position[axis]!)) : 0,
  );
  const nodes = fragment.nodes.map((node) => ({
    ...node,
    id: newId(),
    position: [node.position[0] + dx!, node.position[1] + dy!] as [number, number],
    ...(node.webhookId !== undefined && { webhookId: newId() }),
  }));
  return {
    draft: {
      ...connect(draft, ...linksOf(fragment.connections)),
      nodes: [...draft.nodes, ...nodes],
      pinData: { ...draft.pinData, ...fragment.pinData },
    },
    names: nodes.map(({ name }) => name),
    doubledPaths: [...new Set(pathsOf(draft)).intersection(new Set(pathsOf(fragment)))],
  };
}
