import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import type { List, NodeTypeSummary } from '../api/types.ts';
import { NodeIcon } from '../canvas/node-icon.tsx';
import { addNode, newNode, type Slot, withoutInputs } from '../draft/adding.ts';
import { NOTE } from '../draft/draft.ts';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Picker } from '../ui/picker.tsx';
import { focusPanel } from '../ui/side-panel.tsx';
import type { Bench } from './bench.ts';

const COMMON = ['webhook', 'scheduleTrigger', 'manualTrigger', 'set', 'if', 'switch', 'httpRequest', 'code'];
const GROUPS = ['Common', 'Triggers', 'Flow', 'Transform', 'Files', 'Web and mail', 'Data stores', 'Apps'];

const groupOf = ({ name, group = 'Apps' }: NodeTypeSummary): string =>
  COMMON.includes(name.replace('n8n-nodes-base.', '')) ? 'Common' : group;

function inOrder(a: NodeTypeSummary, b: NodeTypeSummary): number {
  const place = (type: NodeTypeSummary): number =>
    GROUPS.indexOf(groupOf(type)) * 100 + COMMON.indexOf(type.name.replace('n8n-nodes-base.', ''));
  return place(a) - place(b) || a.displayName.localeCompare(b.displayName);
}

function add(bench: Bench, type: NodeTypeSummary, slot: Slot): void {
  const node = newNode(bench.draft, type);
  bench.edit((draft) => {
    const added = addNode(draft, node, slot);
    return type.trigger ? withoutInputs(added, node.name) : added;
  });
  bench.facts.learnSoon(bench.draft.nodes, 0);
  bench.open(node.name);
  focusPanel();
}

function NodePicker({ bench, slot }: { bench: Bench; slot: Slot }): ReactNode {
  const takesTriggers = slot.kind === 'free' || slot.kind === 'instead';
  return (
    <Dialog
      title={
        slot.kind === 'instead'
          ? `Replace ${slot.name}`
          : slot.kind === 'after'
            ? `Add a node after ${slot.from}`
            : 'Add a node'
      }
      wide
    >
      <Loaded query={useApi<List<NodeTypeSummary>>('/node-types', { fixed: true })}>
        {({ data }) => (
          <Picker
            label="Search nodes"
            options={data
              .filter(({ name, trigger }) => name !== NOTE && (takesTriggers || !trigger))
              .sort(inOrder)
              .map((type) => ({
                label: type.displayName,
                about: type.description.replaceAll('`', ''),
                heading: groupOf(type),
                icon: <NodeIcon type={type.name} />,
                pick: () => add(bench, type, slot),
              }))}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

export function pickNode(bench: Bench, slot: Slot): void {
  openDialog(<NodePicker bench={bench} slot={slot} />);
}
