import { Topology } from '@millrace/partial-runs';
import type { WorkflowNode } from '@millrace/workflow';
import { ExternalLink, Play, Radio } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useStore } from 'zustand';
import type { Facts } from '../api/types.ts';
import { NodeIcon } from '../canvas/node-icon.tsx';
import { changeNodes } from '../draft/edits.ts';
import { NodeParameters, type OnChange } from '../parameters/node-form.tsx';
import { NodeSettings } from '../parameters/node-settings.tsx';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { number } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { SidePanel } from '../ui/side-panel.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Copyable } from '../ui/transfer.tsx';
import { useBench, useDraft } from './bench.ts';
import { closePanels } from './commands.tsx';
import { ConnectionsDialog } from './connections-dialog.tsx';
import { useEvaluator } from './evaluator.ts';
import { NodeFindings } from './findings.tsx';
import { askForName, remove, step, toggleDisabled } from './node-actions.ts';
import { pickNode } from './node-picker.tsx';
import { Samples } from './samples.tsx';

function Urls({ name, urls }: { name: string; urls: Facts['urls'] }): ReactNode {
  const bench = useBench();
  const busy = useStore(bench.runs.store, (state) => state.busy);
  return (
    <div className="parameter-row">
      <div className="parameter-label">Production URL</div>
      <Copyable text={urls[0]!.production} what="the production URL" />
      <div className="parameter-label">Test URL</div>
      <Copyable text={urls[0]!.test} what="the test URL" />
      {bench.canEdit && (
        <Button
          icon={Radio}
          className="add"
          disabled={busy}
          onClick={() => bench.runs.runFrom(name, { keepListening: true })}
        >
          Listen and run each request
        </Button>
      )}
    </div>
  );
}

function Counter({
  label,
  value,
  most,
  onChange,
}: {
  label: string;
  value: number;
  most?: number;
  onChange: (index: number) => void;
}): ReactNode {
  return (
    <label className="counter">
      {label}
      <input
        type="number"
        min={1}
        max={most}
        defaultValue={value + 1}
        onChange={({ target }) => target.value && target.validity.valid && onChange(target.valueAsNumber - 1)}
      />
      {most && `of ${number(most)}`}
    </label>
  );
}

export function NodePanel({ node }: { node: WorkflowNode }): ReactNode {
  const bench = useBench();
  const { name } = node;
  const facts = useStore(bench.facts.store, (all) => all.get(node.id));
  const busy = useStore(bench.runs.store, (state) => state.busy);
  const isInLoop = new Topology(useDraft()).loop(name).size > 0;
  const tabs = facts?.trigger ? ['Parameters', 'Samples', 'Settings'] : ['Parameters', 'Settings'];
  const [tab, setTab] = useState('Parameters');
  const [item, setItem] = useState(0);
  const [pass, setPass] = useState(0);
  const { evaluator, inputs } = useEvaluator(node, item);
  const readOnly = !bench.canEdit;
  const onChange: OnChange = (changes) => bench.edit((draft) => changeNodes(draft, [name], () => changes), node.id);
  return (
    <SidePanel
      label={`Node ${name}`}
      onClose={() => closePanels(bench)}
      heading={
        <>
          <NodeIcon type={node.type} unknown={facts?.known === false} />
          <h2 className="grow clipped">
            <button
              type="button"
              className="name"
              title="Rename (F2)"
              disabled={readOnly}
              onClick={() => askForName(bench, name)}
            >
              {name}
            </button>
          </h2>
        </>
      }
      actions={
        !readOnly && (
          <>
            <Button
              icon={Play}
              title="Ctrl+Shift+Enter"
              disabled={busy}
              onClick={() => step(bench, name, isInLoop ? pass : undefined)}
            >
              Run step
            </Button>
            <Menu
              label="Node actions"
              items={[
                { label: 'Rename', keys: 'F2', run: () => askForName(bench, name) },
                {
                  label: 'Connections',
                  keys: 'C',
                  run: () => openDialog(<ConnectionsDialog bench={bench} from={name} />),
                },
                { label: 'Replace', keys: 'R', run: () => pickNode(bench, { kind: 'instead', name }) },
                { label: node.disabled ? 'Enable' : 'Disable', keys: 'D', run: () => toggleDisabled(bench, [name]) },
                { label: 'Delete', keys: 'Delete', danger: true, separated: true, run: () => remove(bench, [name]) },
              ]}
            />
          </>
        )
      }
    >
      <Tabs label="Node" tabs={tabs} value={tab} onChange={setTab} />
      <div className="side-body" role="tabpanel" aria-label={tab} tabIndex={readOnly ? 0 : undefined}>
        {tab === 'Parameters' && (
          <>
            {!!facts?.urls.length && <Urls name={name} urls={facts.urls} />}
            <NodeParameters form={{ node, readOnly, evaluator }} facts={facts} onChange={onChange} />
            {facts?.calls && (
              <Link className="button add" href={`/workflow/${encodeURIComponent(facts.calls)}`}>
                <ExternalLink aria-hidden />
                Open the sub-workflow
              </Link>
            )}
            {facts?.known &&
              facts.problems.map((problem) => (
                <Notice key={problem} tone="warning">
                  {problem}
                </Notice>
              ))}
            <NodeFindings name={name} />
          </>
        )}
        {tab === 'Samples' && <Samples trigger={name} />}
        {tab === 'Settings' && <NodeSettings node={node} readOnly={readOnly} onChange={onChange} />}
      </div>
      {!readOnly && (inputs > 1 || isInLoop) && (
        <div className="pane-foot">
          {inputs > 1 && <Counter label="Preview item" value={item} most={inputs} onChange={setItem} />}
          <span className="grow" />
          {isInLoop && <Counter label="Step to pass" value={pass} onChange={setPass} />}
        </div>
      )}
    </SidePanel>
  );
}
