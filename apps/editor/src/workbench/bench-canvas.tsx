import { type ReactFlowInstance, useReactFlow } from '@xyflow/react';
import { ChartNoAxesColumn, LayoutGrid, Plus, Redo2, ScrollText, StickyNote, Undo2, Workflow } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useStore } from 'zustand';
import { Canvas } from '../canvas/canvas.tsx';
import type { Editing } from '../canvas/model.ts';
import { middleOf } from '../canvas/viewport.ts';
import { changeNodes, connect, disconnect, moveNodes } from '../draft/edits.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { Empty } from '../ui/notice.tsx';
import { type Bench, useBench, useDraft, useStored } from './bench.ts';
import { tidyUp } from './commands.tsx';
import { showMenu } from './context-menu.ts';
import { addNote, remove, step, toggleDisabled } from './node-actions.ts';
import { pickNode } from './node-picker.tsx';
import { RunBar } from './run-bar.tsx';
import { useProductionCounts, useStandings } from './standings.ts';

function editingOf(bench: Bench, flow: ReactFlowInstance): Editing {
  return {
    move: (places) => bench.edit((draft) => moveNodes(draft, places)),
    resize: (name, position, size) =>
      bench.edit((draft) =>
        changeNodes(draft, [name], ({ parameters }) => ({ position, parameters: { ...parameters, ...size } })),
      ),
    connect: (link) => bench.edit((draft) => connect(draft, link)),
    disconnect: (ids) => bench.edit((draft) => disconnect(draft, ids)),
    add: (slot) => pickNode(bench, slot),
    step: (name) => step(bench, name),
    toggle: (names) => toggleDisabled(bench, names),
    remove: (names) => remove(bench, names),
    showMenu: (event, name) => showMenu(bench, flow, event, name),
  };
}

function EditTools(): ReactNode {
  const bench = useBench();
  const flow = useReactFlow();
  const { past, future, draft } = useStore(bench.history.store);
  const add = (): void => pickNode(bench, { kind: 'free', position: middleOf(flow) });
  return (
    <>
      <div className="canvas-tools top left">
        <Button kind="quiet" icon={Plus} title="Add a node (N)" onClick={add}>
          Add node
        </Button>
        <IconButton
          icon={StickyNote}
          label="Add a note"
          keys="Shift+S"
          onClick={() => addNote(bench, middleOf(flow))}
        />
        <IconButton icon={LayoutGrid} label="Tidy up" keys="Shift+Alt+T" onClick={() => tidyUp(bench, flow)} />
        <IconButton
          icon={Undo2}
          label="Undo"
          keys="Ctrl+Z"
          disabled={past.length === 0}
          onClick={() => bench.history.undo()}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          keys="Ctrl+Shift+Z"
          disabled={future.length === 0}
          onClick={() => bench.history.redo()}
        />
      </div>
      {draft.nodes.length > 0 ? (
        <RunBar />
      ) : (
        <Empty icon={Workflow} title="Start with a trigger">
          <p>Add a node, or paste a workflow that was copied from n8n.</p>
          <Button kind="primary" icon={Plus} onClick={add}>
            Add the first node
          </Button>
        </Empty>
      )}
    </>
  );
}

function ViewTools(): ReactNode {
  const { view } = useBench();
  const { showsLog = false, showsProduction = false } = useStore(view);
  const counts = useProductionCounts();
  return (
    <div className="canvas-tools top right">
      {counts && <small>Of the last {count(counts.executions, 'production execution')}</small>}
      <IconButton
        icon={ChartNoAxesColumn}
        label="Production counts"
        aria-pressed={showsProduction}
        onClick={() => view.setState({ showsProduction: !showsProduction })}
      />
      <IconButton
        icon={ScrollText}
        label="Run log"
        keys="L"
        aria-pressed={showsLog}
        onClick={() => view.setState({ showsLog: !showsLog })}
      />
    </div>
  );
}

export function BenchCanvas(): ReactNode {
  const bench = useBench();
  const flow = useReactFlow();
  const stored = useStored();
  const { canEdit } = bench;
  return (
    <Canvas
      diagram={useDraft()}
      facts={useStore(bench.facts.store)}
      standings={useStandings()}
      selected={useStore(bench.view, ({ selected }) => selected)}
      onSelect={bench.select}
      onOpen={bench.open}
      editing={useMemo(() => (canEdit ? editingOf(bench, flow) : undefined), [bench, flow, canEdit])}
    >
      {canEdit && <EditTools />}
      {stored && <ViewTools />}
    </Canvas>
  );
}
