import { Graph } from '@millrace/workflow';
import type { ReactFlowInstance } from '@xyflow/react';
import { useEffect, useEffectEvent } from 'react';
import type { Diagram } from '../api/types.ts';
import { attempt } from '../ui/toasts.tsx';
import { FIT } from './viewport.ts';

export interface Command {
  label: string;
  /** Such as `Ctrl+Shift+Z`. The first is the one that is shown. Ctrl is Cmd on a Mac. */
  keys: string[];
  run: () => unknown;
  /** It works while text is being typed, too. */
  anywhere?: boolean;
}

function chordOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // Alt changes a letter on a Mac, and Shift is part of a sign such as `+`.
  const name = altKey && code.startsWith('Key') ? code.slice(3) : key.length === 1 ? key.toUpperCase() : key;
  const isSign = /^[^A-Z]$/.test(name);
  const held = [(ctrlKey || metaKey) && 'Ctrl', shiftKey && !isSign && 'Shift', altKey && 'Alt'];
  return [...held.filter(Boolean), name.replace('Arrow', '')].join('+');
}

const isCovered = (): boolean => document.querySelector('dialog[open], .menu:popover-open') !== null;

/** Whether keys and the clipboard are meant for the canvas, and not for a field, a panel or a dialog. */
export function isForCanvas(): boolean {
  return !isCovered() && !document.activeElement?.closest('input, textarea, select, [contenteditable], .side, .dock');
}

export function useKeys(commands: Command[]): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !event.key || isCovered()) return;
    const chord = chordOf(event);
    const command = commands.find(({ keys }) => keys.includes(chord));
    const pressesControl = chord === 'Enter' && (event.target as Element).closest('button, a');
    if (!command || pressesControl || !(command.anywhere || isForCanvas())) return;
    event.preventDefault();
    attempt(command.run);
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** The node that an arrow key leads to: along a connection, or else the nearest in that direction. */
function neighbour(diagram: Diagram, name: string | undefined, axis: 0 | 1, sign: number): string | undefined {
  const graph = new Graph(diagram);
  if (name === undefined || !graph.has(name)) return diagram.nodes[0]?.name;
  const from = graph.node(name).position;
  const linked = sign > 0 ? graph.outgoing(name).map(({ to }) => to) : graph.incoming(name).map((edge) => edge.from);
  const candidates =
    axis === 0 && linked.length > 0
      ? linked.map((each) => graph.node(each))
      : diagram.nodes.filter(({ position }) => (position[axis] - from[axis]) * sign > 0);
  const distance = (to: number[]): number =>
    Math.abs(to[axis]! - from[axis]) + 3 * Math.abs(to[1 - axis]! - from[1 - axis]!);
  return candidates.sort((a, b) => distance(a.position) - distance(b.position))[0]?.name;
}

/** Without such a node, the canvas itself gets the focus. */
export function focusNode(name = ''): void {
  const node = document.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(name)}"]`);
  (node ?? document.querySelector<HTMLElement>('.canvas'))?.focus({ preventScroll: true });
}

export const DIRECTIONS = [
  ['Left', 0, -1],
  ['Right', 0, 1],
  ['Up', 1, -1],
  ['Down', 1, 1],
] as const;

/** The keys of any canvas, one that is only looked at too. */
export function lookingCommands(
  flow: ReactFlowInstance,
  now: () => { diagram: Diagram; selected: readonly string[] },
  select: (names: string[]) => void,
): Command[] {
  const go = (name: string | undefined): void => {
    if (name === undefined) return;
    select([name]);
    document
      .querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(name)}"]`)
      ?.focus({ preventScroll: true });
  };
  const graph = (): Graph => new Graph(now().diagram);
  const before = (): string[] => now().selected.flatMap((name) => [name, ...graph().upstream(name).keys()]);
  return [
    ...DIRECTIONS.map(([key, axis, sign]) => ({
      label: 'Select a neighbour',
      keys: [key],
      run: () => go(neighbour(now().diagram, now().selected.at(-1), axis, sign)),
    })),
    { label: 'Select all before', keys: ['Shift+Left'], run: () => select([...new Set(before())]) },
    { label: 'Select all after', keys: ['Shift+Right'], run: () => select([...graph().reach(now().selected)]) },
    { label: 'Select all', keys: ['Ctrl+A'], run: () => select(now().diagram.nodes.map(({ name }) => name)) },
    { label: 'Fit to view', keys: ['1'], run: () => flow.fitView(FIT) },
    { label: 'Reset the zoom', keys: ['0'], run: () => flow.zoomTo(1) },
    { label: 'Zoom in', keys: ['+', '='], run: () => flow.zoomIn() },
    { label: 'Zoom out', keys: ['-'], run: () => flow.zoomOut() },
  ];
}
