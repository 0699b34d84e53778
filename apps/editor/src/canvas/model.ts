import type { Mark } from '@millrace/partial-runs';
import type { WorkflowNode } from '@millrace/workflow';
import type { Edge, Node } from '@xyflow/react';
import { createContext } from 'react';
import type { Diagram, Facts } from '../api/types.ts';
import type { Slot } from '../draft/adding.ts';
import { isNote } from '../draft/draft.ts';
import { type Link, linkId, linksOf } from '../draft/links.ts';
import { compact } from '../ui/format.ts';
import type { FactsById } from './facts.ts';

export const TILE = 72;
export const GRID = 8;

/** What is known of a node besides its definition. */
export interface Standing {
  runs?: number;
  /** Items on each output. */
  sent?: number[];
  /** Items that left by no output. */
  unmatched?: number;
  /** How many of the runs in production failed. */
  failures?: number;
  failed?: boolean;
  running?: boolean;
  pinned?: boolean;
  mark?: Mark;
}

/** What the canvas can ask for. A canvas that is only looked at has none of it. */
export interface Editing {
  move: (places: Map<string, [number, number]>) => void;
  resize: (name: string, position: [number, number], size: { width: number; height: number }) => void;
  connect: (link: Link) => void;
  disconnect: (ids: string[]) => void;
  add: (slot: Slot) => void;
  step: (name: string) => unknown;
  toggle: (names: string[]) => void;
  remove: (names: string[]) => void;
  /** For the node of this name, or else for the canvas itself. */
  showMenu: (event: Pick<MouseEvent, 'clientX' | 'clientY' | 'preventDefault'>, name?: string) => void;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

export type NodeData = {
  node: WorkflowNode;
  facts?: Facts;
  standing: Standing;
  inputs: number;
  /** The name of each output, and whether anything is connected to it. */
  outputs: { name: string; open: boolean }[];
};

export type FlowNode = Node<NodeData>;
export type FlowEdge = Edge<{ link: Link; items?: number; branches: boolean }>;

export const itemsLabel = (items: number): string => `${compact(items)} ${items === 1 ? 'item' : 'items'}`;

export function noteSize({ parameters }: WorkflowNode): { width: number; height: number } {
  return { width: Number(parameters.width) || 240, height: Number(parameters.height) || 160 };
}

function describe({ name, disabled }: WorkflowNode, { failed, runs, pinned, mark }: Standing): string {
  const states = [disabled && 'disabled', failed ? 'failed' : runs && 'ran', pinned && 'pinned', mark];
  return [name, ...states].filter(Boolean).join(', ');
}

/** A node has at least the inputs and outputs that its connections use, whether its type is known or not. */
export function flowNodes(diagram: Diagram, facts: FactsById, standings: ReadonlyMap<string, Standing>): FlowNode[] {
  const links = linksOf(diagram.connections);
  const [leaving, arriving] = [Map.groupBy(links, ({ from }) => from), Map.groupBy(links, ({ to }) => to)];
  return diagram.nodes.map((node) => {
    const own = facts.get(node.id);
    const standing = standings.get(node.name) ?? {};
    const used = (leaving.get(node.name) ?? []).map(({ output }) => output);
    const length = Math.max(own?.outputs.length ?? 1, ...used.map((output) => output + 1));
    const outputs = Array.from({ length }, (_, at) => ({ name: own?.outputs[at] ?? '', open: !used.includes(at) }));
    const inputs = Math.max(own?.inputs ?? 1, ...(arriving.get(node.name) ?? []).map(({ input }) => input + 1));
    return {
      id: node.name,
      position: { x: node.position[0], y: node.position[1] },
      data: { node, facts: own, standing, inputs, outputs },
      ariaLabel: describe(node, standing),
      ...(isNote(node) ? { type: 'note', zIndex: -1, ...noteSize(node) } : { type: 'step', width: TILE, height: TILE }),
    };
  });
}

export function flowEdges({ connections }: Diagram, nodes: FlowNode[]): FlowEdge[] {
  const byName = new Map(nodes.map(({ id, data }) => [id, data]));
  return linksOf(connections).map((link) => {
    const { standing, outputs } = byName.get(link.from)!;
    return {
      id: linkId(link),
      type: 'link',
      source: link.from,
      sourceHandle: String(link.output),
      target: link.to,
      targetHandle: String(link.input),
      ariaLabel: `From ${link.from} to ${link.to}`,
      data: {
        link,
        items: link.kind === 'main' ? standing.sent?.[link.output] : undefined,
        branches: outputs.length > 1,
      },
    };
  });
}

/** Whether a node would be drawn just as it is. */
export function looksSame({ data: a }: FlowNode, { data: b }: FlowNode): boolean {
  const rest = ({ standing, inputs, outputs }: NodeData): string => JSON.stringify([standing, inputs, outputs]);
  return a.node === b.node && a.facts === b.facts && rest(a) === rest(b);
}
