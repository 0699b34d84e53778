import type { WorkflowNode } from '@millrace/workflow';
import type { ReactFlowInstance } from '@xyflow/react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { type Command, DIRECTIONS, focusNode, lookingCommands } from '../canvas/keys.ts';
import { GRID } from '../canvas/model.ts';
import { FIT, middleOf } from '../canvas/viewport.ts';
import { PITCH } from '../draft/adding.ts';
import { isNote } from '../draft/draft.ts';
import { changeNodes, disconnect, only } from '../draft/edits.ts';
import { openPublishing } from '../publishing/publish-dialog.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { focusPanel } from '../ui/side-panel.tsx';
import { toast } from '../ui/toasts.tsx';
import { copyText } from '../ui/transfer.tsx';
import type { Bench } from './bench.ts';
import { ConnectionsDialog } from './connections-dialog.tsx';
import {
  addNote,
  askForName,
  pasteFragment,
  remove,
  runWorkflow,
  step,
  toggleDisabled,
  togglePin,
} from './node-actions.ts';
import { pickNode } from './node-picker.tsx';

const namesOf = (nodes: WorkflowNode[]): string[] => nodes.map(({ name }) => name);

/** After the selected node, by its first free output, or else in the middle of the canvas. */
export function addHere(bench: Bench, flow: ReactFlowInstance): void {
  const [node, second] = bench.selection;
  if (!node || second || isNote(node)) return pickNode(bench, { kind: 'free', position: middleOf(flow) });
  const used = Object.entries(bench.draft.connections).find(([from]) => from === node.name)?.[1].main ?? [];
  const free = bench.facts.of(node)?.outputs.findIndex((_, output) => !used[output]?.length) ?? 0;
  pickNode(bench, { kind: 'after', from: node.name, output: Math.max(0, free) });
}

export async function tidyUp(bench: Bench, flow: ReactFlowInstance): Promise<void> {
  const { tidy } = await import('../draft/tidy.ts');
  const { selection, draft } = bench;
  bench.edit((each) => tidy(each, new Set(namesOf(selection.length > 1 ? selection : draft.nodes))));
  requestAnimationFrame(() => void flow.fitView(FIT));
}

export function closePanels(bench: Bench): void {
  const { open, showsFindings, showsLog, selected } = bench.view.getState();
  const isOpen = open !== undefined || showsFindings || showsLog;
  bench.view.setState({ open: undefined, showsFindings: false, showsLog: false, selected: isOpen ? selected : [] });
  focusNode(isOpen ? selected[0] : undefined);
}

function duplicate(bench: Bench): void {
  const { selection, draft } = bench;
  if (selection.length === 0) return;
  const [xs, ys] = [0, 1].map((axis) => selection.map(({ position }) => position[axis]!));
  const copy = only(draft, (name) => namesOf(selection).includes(name));
  pasteFragment(bench, copy, [Math.min(...xs!), Math.max(...ys!) + PITCH.y]);
}

function editingCommands(bench: Bench, flow: ReactFlowInstance, onOne: OnOne): Command[] {
  const selected = (): string[] => namesOf(bench.selection);
  function removeSelected(): void {
    const links = flow.getEdges().flatMap(({ id, selected }) => (selected ? [id] : []));
    if (selected().length > 0) remove(bench, selected());
    else if (links.length > 0) bench.edit((draft) => disconnect(draft, links));
    focusNode();
  }
  const nudge = (axis: 0 | 1, by: number): void =>
    bench.edit(
      (draft) =>
        changeNodes(draft, selected(), ({ position }) => ({
          position: position.with(axis, position[axis] + by) as [number, number],
        })),
      'nudge',
    );
  return [
    { label: 'Add a node', keys: ['N'], run: () => addHere(bench, flow) },
    { label: 'Add a note', keys: ['Shift+S'], run: () => addNote(bench, middleOf(flow)) },
    {
      label: 'Connect, insert or disconnect',
      keys: ['C'],
      run: onOne(({ name }) => openDialog(<ConnectionsDialog bench={bench} from={name} />)),
    },
    { label: 'Replace', keys: ['R'], run: onOne(({ name }) => pickNode(bench, { kind: 'instead', name })) },
    { label: 'Rename', keys: ['F2'], run: onOne(({ name }) => askForName(bench, name)) },
    { label: 'Disable or enable', keys: ['D'], run: () => selected().length > 0 && toggleDisabled(bench, selected()) },
    { label: 'Pin or unpin', keys: ['P'], run: onOne(({ name }) => togglePin(bench, name)) },
    { label: 'Delete', keys: ['Delete', 'Backspace'], run: removeSelected },
    { label: 'Duplicate', keys: ['Ctrl+D'], run: () => duplicate(bench) },
    ...DIRECTIONS.map(([key, axis, sign]) => ({
      label: 'Move',
      keys: [`Alt+${key}`],
      run: () => nudge(axis, sign * 2 * GRID),
    })),
    { label: 'Tidy up', keys: ['Shift+Alt+T'], run: () => tidyUp(bench, flow) },
    { label: 'Undo', keys: ['Ctrl+Z'], run: () => bench.history.undo() },
    { label: 'Redo', keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], run: () => bench.history.redo() },
    { label: 'Run the workflow', keys: ['Ctrl+Enter'], anywhere: true, run: () => runWorkflow(bench) },
    { label: 'Run the node', keys: ['Ctrl+Shift+Enter'], anywhere: true, run: onOne(({ name }) => step(bench, name)) },
    { label: 'Save now', keys: ['Ctrl+S'], anywhere: true, run: () => bench.saver.flush().then(() => toast('Saved')) },
    { label: 'Publish', keys: ['Shift+P'], run: () => openPublishing(bench) },
  ];
}

/** Makes a command of something that needs exactly one selected node. */
type OnOne = (run: (node: WorkflowNode) => unknown) => () => unknown;

export function commandsOf(bench: Bench, flow: ReactFlowInstance): Command[] {
  const onOne: OnOne = (run) => () =>
    bench.selection.length === 1 ? run(bench.selection[0]!) : toast('Select one node first');
  const copyUrl = (kind: 'production' | 'test'): (() => unknown) =>
    onOne((node) => {
      const url = bench.facts.of(node)?.urls[0]?.[kind];
      return url ? copyText(url, `the ${kind} URL`) : toast(`${node.name} has no URL`);
    });
  function openCallee(node: WorkflowNode): void {
    const id = bench.facts.of(node)?.calls;
    if (id) navigate(`/workflow/${encodeURIComponent(id)}`);
    else toast(`${node.name} calls no fixed workflow`);
  }
  function openAndFocus({ name }: WorkflowNode): void {
    bench.open(name);
    focusPanel();
  }
  const commands: Command[] = [
    { label: 'Open the node', keys: ['Enter'], run: onOne(openAndFocus) },
    { label: 'Close the panels', keys: ['Escape'], anywhere: true, run: () => closePanels(bench) },
    ...(bench.canEdit ? editingCommands(bench, flow, onOne) : []),
    { label: 'Run log', keys: ['L'], run: () => bench.view.setState(({ showsLog }) => ({ showsLog: !showsLog })) },
    { label: 'Copy the production URL', keys: ['Alt+U'], run: copyUrl('production') },
    { label: 'Copy the test URL', keys: ['Shift+Alt+U'], run: copyUrl('test') },
    { label: 'Open the sub-workflow', keys: ['Ctrl+Shift+O'], run: onOne(openCallee) },
    ...lookingCommands(flow, () => ({ diagram: bench.draft, selected: namesOf(bench.selection) }), bench.select),
    { label: 'Show these keys', keys: ['?'], run: () => openDialog(<KeysDialog commands={commands} />) },
  ];
  return commands;
}

export function KeysDialog({ commands }: { commands: Command[] }): ReactNode {
  const rows = [...Map.groupBy(commands, ({ label }) => label)].map(([label, same]) => [
    label,
    same.length > 1 ? same[0]!.keys[0]!.replace('Left', 'Arrows') : same[0]!.keys[0]!,
  ]);
  return (
    <Dialog title="Keys" wide>
      <dl className="keys" tabIndex={0}>
        {[...rows, ['Copy, cut, paste', 'Ctrl+C, X, V'], ['Move the canvas', 'Scroll, or Space or Ctrl and drag']].map(
          ([label, keys]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <kbd>{keys}</kbd>
              </dd>
            </div>
          ),
        )}
      </dl>
      <small>On a Mac, Ctrl is Cmd.</small>
    </Dialog>
  );
}
