import { Graph, type WorkflowNode } from '@millrace/workflow';
import type { NodeTypeSummary } from '../api/types.ts';
import { type Fragment, isNote, newId } from './draft.ts';
import { changeLinks, changeNodes, connect, disconnect, freeName, renameNodes, setPin } from './edits.ts';
import { type Link, linkId } from './links.ts';

/** From one node to the next, in a row and in a column. */
export const PITCH = { x: 224, y: 144 };

/** Where a new node goes. */
export type Slot =
  | { kind: 'free'; position: [number, number] }
  | { kind: 'after'; from: string; output: number; position?: [number, number] }
  | { kind: 'between'; link: Link }
  | { kind: 'instead'; name: string };

/** This place, or the first one below it where no node lies. */
export function freePlace({ nodes }: Fragment, [x, y]: [number, number]): [number, number] {
  const others = nodes.filter((node) => !isNote(node) && Math.abs(node.position[0] - x) < PITCH.x * 0.6);
  let top = y;
  while (others.some(({ position }) => Math.abs(position[1] - top) < PITCH.y * 0.75)) top += PITCH.y;
  return [x, top];
}

export function newNode(
  draft: Fragment,
  type: Pick<NodeTypeSummary, 'name' | 'displayName' | 'version'>,
): WorkflowNode {
  const wanted = type.displayName.replace(/ \(.*\)$/, '');
  return {
    id: newId(),
    name: freeName(wanted, new Set(draft.nodes.map(({ name }) => name))),
    type: type.name,
    typeVersion: type.version,
    position: [0, 0],
    parameters: {},
    ...(/\.(webhook|wait|form|formTrigger)$/.test(type.name) && { webhookId: newId() }),
  };
}

export function addNode<T extends Fragment>(draft: T, node: WorkflowNode, slot: Slot): T {
  const graph = new Graph(draft);
  const to = node.name;
  const placed = (into: T, position: [number, number]): T => ({
    ...into,
    nodes: [...into.nodes, { ...node, position }],
  });
  const behind = (name: string): [number, number] => {
    const [x, y] = graph.node(name).position;
    return [x + PITCH.x, y];
  };
  switch (slot.kind) {
    case 'free':
      return placed(draft, freePlace(draft, slot.position));
    case 'after': {
      const { from, output, position = freePlace(draft, behind(from)) } = slot;
      return connect(placed(draft, position), { from, output, to, input: 0, kind: 'main' });
    }
    case 'between': {
      const { link } = slot;
      const [[x], [nextX, y]] = [behind(link.from), graph.node(link.to).position];
      const lack = nextX > x - PITCH.x ? Math.max(0, x + PITCH.x - nextX) : 0;
      const later = [...graph.reach([link.to], link.from)].filter((name) => name !== link.from);
      const roomy = changeNodes(draft, later, ({ position }) => ({ position: [position[0] + lack, position[1]] }));
      const cut = disconnect(placed(roomy, freePlace(roomy, [x, y])), [linkId(link)]);
      return connect(cut, { ...link, to, input: 0 }, { ...link, from: to, output: 0 });
    }
    case 'instead': {
      const { position } = graph.node(slot.name);
      const renamed = renameNodes(setPin(draft, slot.name), new Map([[slot.name, to]]));
      return { ...renamed, nodes: renamed.nodes.map((each) => (each.name === to ? { ...node, position } : each)) };
    }
  }
}

/** A trigger has no input, so whatever was to lead into it is left out. */
export function withoutInputs<T extends Fragment>(draft: T, name: string): T {
  return changeLinks(draft, (links) => links.filter(({ to }) => to !== name));
}
