import {
  type FitViewOptions,
  getViewportForBounds,
  type ReactFlowInstance,
  type Rect,
  useNodesStore,
  useOptionsStore,
  useReactFlow,
  useViewportStore,
  type Viewport,
} from '@xyflow/react';
import { type RefObject, useEffect, useRef } from 'react';
import { GRID, TILE } from './model.ts';

const PADDING = { x: '80px', top: '52px', bottom: '84px' } as const;
export const FIT: Pick<FitViewOptions, 'maxZoom' | 'padding'> = { maxZoom: 1, padding: PADDING };

/** Room around a node for its name, and for the tools that lie over the canvas. */
const MARGIN = { x: 110, y: 84 };
/** Below this, names cannot be read. */
const LEGIBLE_ZOOM = 0.6;
/** Below this, ports and counts are specks. */
const DETAILED_ZOOM = 0.45;

interface Size {
  width: number;
  height: number;
}

function shows({ x, y, zoom }: Viewport, { width, height }: Size, area: Rect): boolean {
  const [left, top] = [area.x * zoom + x, area.y * zoom + y];
  return left >= 0 && top >= 0 && left + area.width * zoom <= width && top + area.height * zoom <= height;
}

/** A graph that was wholly in sight stays so, as far as it can still be read. Any other keeps its middle. */
function resized(flow: ReactFlowInstance, before: Size, size: Size, withNotes: boolean): Viewport {
  const now = flow.getViewport();
  const all = flow.getNodes();
  const steps = flow.getNodesBounds(all.filter(({ type }) => type === 'step'));
  if (steps.width === 0 || !shows(now, before, steps)) {
    return { ...now, x: now.x + (size.width - before.width) / 2, y: now.y + (size.height - before.height) / 2 };
  }
  const area = withNotes ? flow.getNodesBounds(all) : steps;
  return getViewportForBounds(area, size.width, size.height, Math.min(now.zoom, LEGIBLE_ZOOM), 1, PADDING);
}

/** The smallest move that brings a node into sight. */
function revealing({ x, y, zoom }: Viewport, { width, height }: Size, at: { x: number; y: number }): Viewport {
  const shift = (start: number, room: number, margin: number): number =>
    Math.max(0, margin - start) || Math.min(0, room - margin - start - TILE * zoom);
  return {
    x: x + shift(at.x * zoom + x, width, MARGIN.x * zoom),
    y: y + shift(at.y * zoom + y, height, MARGIN.y * zoom),
    zoom,
  };
}

/** Keeps the graph, and above all the chosen node, in sight when panels take room from the canvas or give it back. */
export function useInSight(frame: RefObject<HTMLElement | null>, name: string | undefined): void {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const isFitting = useOptionsStore((state) => state.fitViewQueued);
  const isDrawn = useNodesStore((state) => name === undefined || state.nodeLookup.has(name));
  const isReady = isDrawn && !isFitting;
  const last = useRef<Size>(undefined);
  useEffect(() => {
    if (!isReady || width === 0) return;
    const [before, size] = [last.current, { width, height }];
    last.current = size;
    // Moving the canvas under a pressed button would turn a click into a drag.
    if (frame.current!.matches(':active')) return;
    const node = name === undefined ? undefined : flow.getNode(name);
    const isStep = node?.type === 'step';
    const changed = before ? before.width !== width || before.height !== height : isStep;
    const viewport = changed ? resized(flow, before ?? size, size, !isStep) : flow.getViewport();
    void flow.setViewport(isStep ? revealing(viewport, size, node.position) : viewport);
  }, [flow, frame, name, isReady, width, height]);
}

export function useIsFar(): boolean {
  return useViewportStore(({ transform: [, , zoom] }) => zoom < DETAILED_ZOOM);
}

/** The place in the workflow where a node would lie in the middle of the canvas. */
export function middleOf(flow: Pick<ReactFlowInstance, 'screenToFlowPosition'>): [number, number] {
  const { left, top, width, height } = document.querySelector('.canvas')!.getBoundingClientRect();
  const { x, y } = flow.screenToFlowPosition({ x: left + width / 2, y: top + height / 2 });
  const snapped = (value: number): number => Math.round((value - TILE / 2) / GRID) * GRID;
  return [snapped(x), snapped(y)];
}
