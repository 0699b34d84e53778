import type { ReactFlowInstance } from '@xyflow/react';
import type { Editing } from '../canvas/model.ts';
import { isNote } from '../draft/draft.ts';
import { clipboardText } from '../draft/pasting.ts';
import { type MenuItem, openContextMenu } from '../ui/menu.tsx';
import { copyText } from '../ui/transfer.tsx';
import type { Bench } from './bench.ts';
import { commandsOf } from './commands.tsx';
import { addNote } from './node-actions.ts';
import { pickNode } from './node-picker.tsx';

type Click = Parameters<Editing['showMenu']>[0];
/** The command that has these keys, as an item. */
type ByKeys = (keys: string) => MenuItem;

function canvasItems(bench: Bench, flow: ReactFlowInstance, click: Click, byKeys: ByKeys): MenuItem[] {
  const { x, y } = flow.screenToFlowPosition({ x: click.clientX, y: click.clientY }, { snapToGrid: true });
  return [
    { ...byKeys('N'), run: () => pickNode(bench, { kind: 'free', position: [x, y] }) },
    { ...byKeys('Shift+S'), run: () => addNote(bench, [x, y]) },
    ...['Ctrl+A', 'Shift+Alt+T', '1'].map(byKeys),
  ];
}

function selectionItems({ selection, draft }: Bench, byKeys: ByKeys): MenuItem[] {
  const names = selection.map(({ name }) => name);
  const forOne = isNote(selection[0]!) ? ['Enter'] : ['Enter', 'Ctrl+Shift+Enter', 'F2', 'R', 'C', 'D', 'P'];
  return [
    ...(selection.length > 1 ? ['D', 'Shift+Alt+T'] : forOne).map(byKeys),
    {
      label: 'Copy',
      keys: 'Ctrl+C',
      separated: true,
      run: () => copyText(clipboardText(draft, names), 'the selection'),
    },
    byKeys('Ctrl+D'),
    { ...byKeys('Delete'), danger: true, separated: true },
  ];
}

/** A click on a node outside the selection selects that node alone. */
export function showMenu(bench: Bench, flow: ReactFlowInstance, click: Click, name?: string): void {
  click.preventDefault();
  const commands = commandsOf(bench, flow);
  const byKeys: ByKeys = (keys) => ({ ...commands.find((command) => command.keys[0] === keys)!, keys });
  if (name === undefined) return openContextMenu(click, 'Canvas', canvasItems(bench, flow, click, byKeys));
  if (!bench.selection.some((node) => node.name === name)) bench.select([name]);
  openContextMenu(click, 'Selection', selectionItems(bench, byKeys));
}
