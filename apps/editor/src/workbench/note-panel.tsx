import type { WorkflowNode } from '@millrace/workflow';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { noteSize } from '../canvas/model.ts';
import { changeNodes } from '../draft/edits.ts';
import { asText } from '../parameters/value-field.tsx';
import { IconButton } from '../ui/button.tsx';
import { Field } from '../ui/form.tsx';
import { words } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';
import { SidePanel } from '../ui/side-panel.tsx';
import { useBench } from './bench.ts';
import { closePanels } from './commands.tsx';
import { remove } from './node-actions.ts';

/** In the order of their numbers in a workflow, from 1. */
const COLOURS = ['Yellow', 'Orange', 'Red', 'Green', 'Blue', 'Violet', 'Grey'];

export function NotePanel({ node }: { node: WorkflowNode }): ReactNode {
  const bench = useBench();
  const { name, parameters } = node;
  const set = (changes: object): void =>
    bench.edit((draft) => changeNodes(draft, [name], () => ({ parameters: { ...parameters, ...changes } })), node.id);
  return (
    <SidePanel
      label="Note"
      onClose={() => closePanels(bench)}
      actions={
        bench.canEdit && <IconButton icon={Trash2} label="Delete the note" onClick={() => remove(bench, [name])} />
      }
    >
      <div className="side-body">
        <fieldset className="parameters" disabled={!bench.canEdit}>
          <Field label="Text" hint="Markdown: headings, lists, emphasis, code and links.">
            <textarea
              rows={12}
              data-autofocus
              value={asText(parameters.content)}
              onChange={({ target }) => set({ content: target.value })}
            />
          </Field>
          <Field label="Colour">
            <Select
              value={Number(parameters.color) || 1}
              options={COLOURS.map((colour, index) => [index + 1, colour])}
              onChange={(color) => set({ color })}
            />
          </Field>
          <div className="two-columns">
            {Object.entries(noteSize(node)).map(([side, size]) => (
              <Field key={side} label={words(side)}>
                <input
                  type="number"
                  min={1}
                  value={size}
                  onChange={({ target }) => set({ [side]: target.valueAsNumber || 1 })}
                />
              </Field>
            ))}
          </div>
        </fieldset>
      </div>
    </SidePanel>
  );
}
