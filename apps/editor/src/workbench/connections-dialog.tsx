import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import type { Slot } from '../draft/adding.ts';
import { isNote } from '../draft/draft.ts';
import { connect, disconnect } from '../draft/edits.ts';
import { linkId, linksOf } from '../draft/links.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog, useClose } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Select } from '../ui/select.tsx';
import type { Bench } from './bench.ts';
import { pickNode } from './node-picker.tsx';

/** All that the pointer does with a node's connections, for the keyboard. */
export function ConnectionsDialog({ bench, from }: { bench: Bench; from: string }): ReactNode {
  const close = useClose()!;
  const { nodes, connections } = useStore(bench.history.store, ({ draft }) => draft);
  const outputs = bench.facts.of(bench.node(from))?.outputs ?? [''];
  const targets = nodes
    .filter((node) => !isNote(node) && node.name !== from)
    .flatMap((node) => {
      const { inputs = 1 } = bench.facts.of(node) ?? {};
      return Array.from({ length: inputs }, (_, input) => ({
        to: node.name,
        input,
        label: inputs > 1 ? `${node.name}, input ${input + 1}` : node.name,
      }));
    });
  const [output, setOutput] = useState(0);
  const [target, setTarget] = useState(0);
  const links = linksOf(connections).filter((link) => link.from === from || link.to === from);
  function add(slot: Slot): void {
    close();
    pickNode(bench, slot);
  }
  function submit(): void {
    const { to, input } = targets[target]!;
    bench.edit((draft) => connect(draft, { from, output, to, input, kind: 'main' }));
  }
  return (
    <Dialog title={`Connections of ${from}`}>
      <div>
        {links.map((link) => {
          const branch = bench.facts.of(bench.node(link.from))?.outputs[link.output];
          const text = `${link.from}${branch ? ` (${branch})` : ''} → ${link.to}`;
          return (
            <div key={linkId(link)} className="list-row">
              <span className="grow clipped">{text}</span>
              <IconButton icon={Plus} label={`Insert a node: ${text}`} onClick={() => add({ kind: 'between', link })} />
              <IconButton
                icon={Trash2}
                label={`Delete: ${text}`}
                onClick={() => bench.edit((draft) => disconnect(draft, [linkId(link)]))}
              />
            </div>
          );
        })}
      </div>
      <Form
        action="Connect"
        disabled={targets.length === 0}
        onSubmit={submit}
        beside={<Button onClick={() => add({ kind: 'after', from, output })}>To a new node</Button>}
      >
        {outputs.length > 1 && (
          <Field label="From the output">
            <Select
              value={output}
              options={outputs.map((name, index) => [index, name || String(index)])}
              onChange={setOutput}
            />
          </Field>
        )}
        {targets.length > 0 && (
          <Field label="To">
            <Select value={target} options={targets.map(({ label }, index) => [index, label])} onChange={setTarget} />
          </Field>
        )}
      </Form>
    </Dialog>
  );
}
