import dagre from '@dagrejs/dagre';
import { PITCH } from './adding.ts';
import { type Fragment, isNote } from './draft.ts';
import { moveNodes } from './edits.ts';
import { linksOf } from './links.ts';

/** Lays these nodes out from left to right, within the corner that they had. Notes stay where they are. */
export function tidy<T extends Fragment>(draft: T, names: ReadonlySet<string>): T {
  const nodes = draft.nodes
    .filter((node) => names.has(node.name) && !isNote(node))
    .sort((a, b) => a.position[1] - b.position[1]);
  const order = new Map(nodes.map(({ name }, index) => [name, index]));
  // Numbers, because the layout keeps its nodes in plain objects.
  const keys = new Map(nodes.map(({ name }, index) => [name, `n${index}`]));
  const layout = new dagre.graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 0, ranksep: 0, edgesep: 0 });
  for (const key of keys.values()) layout.setNode(key, { width: PITCH.x, height: PITCH.y });
  const links = linksOf(draft.connections).filter(({ from, to }) => keys.has(from) && keys.has(to));
  links.sort((a, b) => order.get(a.to)! - order.get(b.to)!);
  for (const { from, to } of links) layout.setEdge(keys.get(from)!, keys.get(to)!, {});
  // Branches run from top to bottom, so the layout must not swap them to save a crossing.
  dagre.layout(layout, { disableOptimalOrderHeuristic: true });

  const [left, top] = [0, 1].map((axis) => Math.min(...nodes.map(({ position }) => position[axis]!)));
  const place = (key: string): [number, number] => {
    const { x, y } = layout.node(key) as { x: number; y: number };
    return [Math.round(left! + x - PITCH.x / 2), Math.round(top! + y - PITCH.y / 2)];
  };
  return moveNodes(draft, new Map([...keys].map(([name, key]) => [name, place(key)])));
}
