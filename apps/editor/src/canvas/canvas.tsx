import {
  Background,
  type EdgeChangeset,
  type FinalConnectionState,
  type NodeChangeset,
  ReactFlow,
  SelectionMode,
  useReactFlow,
} from '@xyflow/react';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import {
  type FocusEvent,
  type MouseEvent as ReactMouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Diagram } from '../api/types.ts';
import { IconButton } from '../ui/button.tsx';
import type { FactsById } from './facts.ts';
import { LinkEdge } from './link-edge.tsx';
import {
  type Editing,
  EditingContext,
  type FlowEdge,
  flowEdges,
  type FlowNode,
  flowNodes,
  GRID,
  looksSame,
  type Standing,
  TILE,
} from './model.ts';
import { NoteNode } from './note-node.tsx';
import { StepNode } from './step-node.tsx';
import { FIT, useInSight, useIsFar } from './viewport.ts';

const NODE_TYPES = { step: StepNode, note: NoteNode };
const EDGE_TYPES = { link: LinkEdge };
const SNAP: [number, number] = [GRID, GRID];
const PAN_BUTTONS = [1, 2];
const PAN_KEYS = ['Space', 'Meta', 'Control'];
const MULTIPLE = ['Shift', 'Meta', 'Control'];

interface Props {
  diagram: Diagram;
  facts: FactsById;
  standings: ReadonlyMap<string, Standing>;
  /** Nodes go by their names. */
  selected: readonly string[];
  onSelect: (names: string[]) => void;
  onOpen?: (name: string) => void;
  editing?: Editing;
  /** Lies over the canvas. */
  children?: ReactNode;
}

/** A drag changes only the canvas's own copy of the nodes. The diagram hears of it when it ends. */
export function Canvas({ diagram, facts, standings, selected, onSelect, onOpen, editing, children }: Props): ReactNode {
  const flow = useReactFlow<FlowNode, FlowEdge>();
  const frame = useRef<HTMLDivElement>(null);
  const [nodes, setNodes] = useState<FlowNode[]>([]);
  const [edges, setEdges] = useState<FlowEdge[]>([]);
  const [fitsAtFirst] = useState(diagram.nodes.length > 0);
  const chosen = useRef(new Set<string>());
  const isFar = useIsFar();
  useInSight(frame, selected.length === 1 ? selected[0] : undefined);

  const drawn = useMemo(() => flowNodes(diagram, facts, standings), [diagram, facts, standings]);

  useLayoutEffect(() => {
    chosen.current = new Set(selected).intersection(new Set(diagram.nodes.map(({ name }) => name)));
  }, [selected, diagram]);
  useEffect(() => {
    const wanted = new Set(selected);
    setNodes((shown) => {
      const before = new Map(shown.map((node) => [node.id, node]));
      return drawn.map((node) => {
        const old = before.get(node.id);
        const isSelected = wanted.has(node.id);
        if (!old || !looksSame(old, node)) return { ...node, measured: old?.measured, selected: isSelected };
        return old.selected === isSelected ? old : { ...old, selected: isSelected };
      });
    });
  }, [drawn, selected]);
  useEffect(() => {
    setEdges((shown) => {
      const before = new Map(shown.map((edge) => [edge.id, edge]));
      return flowEdges(diagram, drawn).map((edge) => {
        const old = before.get(edge.id);
        return old && JSON.stringify(old.data) === JSON.stringify(edge.data) ? old : edge;
      });
    });
  }, [diagram, drawn]);

  const onNodesChange = useCallback(
    (changes: NodeChangeset<FlowNode>) => {
      setNodes((shown) => changes.applyTo(shown));
      const selections = changes.getByType('select');
      for (const { id, selected } of selections) chosen.current[selected ? 'add' : 'delete'](id);
      if (selections.length > 0) onSelect([...chosen.current]);
    },
    [onSelect],
  );
  const onEdgesChange = useCallback(
    (changes: EdgeChangeset<FlowEdge>) => setEdges((shown) => changes.applyTo(shown)),
    [],
  );
  const onDragStop = useCallback(
    (_event: unknown, _node: unknown, moved: FlowNode[]) =>
      editing?.move(new Map(moved.map(({ id, position: { x, y } }) => [id, [x, y]]))),
    [editing],
  );
  const onDoubleClick = useCallback((_event: unknown, { id }: FlowNode) => onOpen?.(id), [onOpen]);
  const onNodeMenu = useCallback((event: ReactMouseEvent, { id }: FlowNode) => editing?.showMenu(event, id), [editing]);

  /** Dropped on a node, the connection leads to its first input. Dropped on nothing, it asks for a node. */
  function onConnectEnd(event: MouseEvent | TouchEvent, { isValid, fromHandle }: FinalConnectionState): void {
    if (isValid || fromHandle?.type !== 'source' || !(event instanceof MouseEvent)) return;
    const end = { from: fromHandle.nodeId, output: Number(fromHandle.id) };
    const to = (event.target as Element).closest<HTMLElement>('.react-flow__node-step')?.dataset.id;
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    if (to === undefined) editing?.add({ kind: 'after', ...end, position: [x, y - TILE / 2] });
    else if (to !== end.from && flow.getNode(to)!.data.inputs > 0)
      editing?.connect({ ...end, to, input: 0, kind: 'main' });
  }

  function selectFocused({ target }: FocusEvent<HTMLElement>): void {
    const name = target.matches('.react-flow__node:focus-visible') ? target.dataset.id : undefined;
    if (name !== undefined && !chosen.current.has(name)) onSelect([name]);
  }

  return (
    <div ref={frame} className={editing ? 'canvas' : 'canvas fixed'} tabIndex={-1} onFocus={selectFocused}>
      <EditingContext value={editing}>
        <ReactFlow<FlowNode, FlowEdge>
          aria-label="Canvas"
          className={isFar ? 'far' : undefined}
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          onNodesChange={onNodesChange}
          onEdgesChange={onEdgesChange}
          onNodeDragStop={onDragStop}
          onNodeDoubleClick={onDoubleClick}
          onNodeContextMenu={onNodeMenu}
          onPaneContextMenu={editing?.showMenu}
          onConnect={({ source: from, sourceHandle, target: to, targetHandle }) =>
            editing?.connect({ from, output: Number(sourceHandle), to, input: Number(targetHandle), kind: 'main' })
          }
          onConnectEnd={onConnectEnd}
          nodesDraggable={!!editing}
          nodesConnectable={!!editing}
          edgesFocusable={false}
          elevateNodesOnSelect={false}
          connectOnClick={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          multiSelectionKeyCode={MULTIPLE}
          selectionKeyCode={null}
          selectionOnDrag={!!editing}
          selectionMode={SelectionMode.Full}
          panOnDrag={editing ? PAN_BUTTONS : true}
          panActivationKeyCode={PAN_KEYS}
          panOnScroll
          zoomOnDoubleClick={false}
          snapToGrid
          snapGrid={SNAP}
          minZoom={0.1}
          fitView={fitsAtFirst}
          fitViewOptions={FIT}
        >
          <Background gap={3 * GRID} size={1.5} />
        </ReactFlow>
      </EditingContext>
      <div className="canvas-tools bottom left">
        <IconButton icon={Maximize} label="Fit to view" keys="1" onClick={() => flow.fitView(FIT)} />
        <IconButton icon={ZoomOut} label="Zoom out" keys="-" onClick={() => flow.zoomOut()} />
        <IconButton icon={ZoomIn} label="Zoom in" keys="+" onClick={() => flow.zoomIn()} />
      </div>
      {children}
    </div>
  );
}
