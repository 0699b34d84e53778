import { type FitViewOptions, type ReactFlowInstance, useReactFlow, useStore } from '@xyflow/react';
import { type RefObject, useEffect } from 'react';
import { GRID, TILE } from './model.ts';

export const FIT: FitViewOptions = { maxZoom: 1, padding: { x: '80px', top: '56px', bottom: '72px' } };

/** Room around a node for its name, and for the tools that lie over the canvas. */
const MARGIN = { x: 110, y: 76 };

/** Keeps a node in sight, by the smallest move, when it is chosen and when panels take room from the canvas. */
export function useReveal(frame: RefObject<HTMLElement | null>, name: string | undefined): void {
  const flow = useReactFlow();
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  const isReady = useStore((state) => name !== undefined && state.nodeLookup.has(name) && !state.fitViewQueued);
  useEffect(() => {
    const node = isReady ? flow.getNode(name!) : undefined;
    // Moving the canvas under a pressed button would turn a click into a drag.
    if (node?.type !== 'step' || frame.current!.matches(':active')) return;
    const { x, y, zoom } = flow.getViewport();
    const shift = (start: number, room: number, margin: number): number =>
      Math.max(0, margin - start) || Math.min(0, room - margin - start - TILE * zoom);
    const dx = shift(node.position.x * zoom + x, width, MARGIN.x);
    const dy = shift(node.position.y * zoom + y, height, MARGIN.y);
    if (dx || dy) void flow.setViewport({ x: x + dx, y: y + dy, zoom });
  }, [flow, frame, name, isReady, width, height]);
}

/** The place in the workflow where a node would lie in the middle of the canvas. */
export function middleOf(flow: Pick<ReactFlowInstance, 'screenToFlowPosition'>): [number, number] {
  const { left, top, width, height } = document.querySelector('.canvas')!.getBoundingClientRect();
  const { x, y } = flow.screenToFlowPosition({ x: left + width / 3, y: top + height / 2 });
  const snapped = (value: number): number => Math.round((value - TILE / 2) / GRID) * GRID;
  return [snapped(x), snapped(y)];
}
