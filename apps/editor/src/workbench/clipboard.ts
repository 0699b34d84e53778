import type { ReactFlowInstance } from '@xyflow/react';
import { useEffect } from 'react';
import { isForCanvas } from '../canvas/keys.ts';
import { FIT } from '../canvas/viewport.ts';
import { PITCH } from '../draft/adding.ts';
import { readImport } from '../draft/importing.ts';
import { clipboardText } from '../draft/pasting.ts';
import { attempt, toast } from '../ui/toasts.tsx';
import type { Bench } from './bench.ts';
import { pasteFragment, remove } from './node-actions.ts';

/** Adds the nodes of a pasted text or an imported file below all that the canvas has. */
export async function addText(bench: Bench, flow: ReactFlowInstance, text: string): Promise<void> {
  const imported = await readImport(text);
  const { nodes } = bench.draft;
  const bottom = Math.max(...nodes.map(({ position, parameters }) => position[1] + (Number(parameters.height) || 0)));
  const left = Math.min(...nodes.map(({ position }) => position[0]));
  pasteFragment(bench, imported, nodes.length > 0 ? [left, bottom + PITCH.y] : undefined);
  // A whole workflow on a new canvas brings its name and its settings, which decide how it runs.
  if (!bench.saver.stored && nodes.length === 0 && imported.name) {
    bench.history.store.setState({ draft: { ...bench.draft, name: imported.name, settings: imported.settings } });
  }
  requestAnimationFrame(() => void flow.fitView(FIT));
}

export function useClipboard(bench: Bench, flow: ReactFlowInstance): void {
  useEffect(() => {
    function onCopy(event: ClipboardEvent): void {
      const names = bench.selection.map(({ name }) => name);
      if (!isForCanvas() || names.length === 0 || getSelection()?.toString()) return;
      event.preventDefault();
      event.clipboardData!.setData('text/plain', clipboardText(bench.draft, names));
      if (event.type === 'cut' && bench.canEdit) remove(bench, names);
      else toast(names.length === 1 ? `Copied ${names[0]}` : `Copied ${names.length} nodes`);
    }
    function onPaste(event: ClipboardEvent): void {
      if (!isForCanvas() || !bench.canEdit) return;
      const text = event.clipboardData!.getData('text/plain');
      attempt(() => addText(bench, flow, text));
    }
    const ending = new AbortController();
    document.addEventListener('copy', onCopy, ending);
    document.addEventListener('cut', onCopy, ending);
    document.addEventListener('paste', onPaste, ending);
    return () => ending.abort();
  }, [bench, flow]);
}
