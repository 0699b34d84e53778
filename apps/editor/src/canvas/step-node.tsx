import { Handle, type NodeProps, Position, useUpdateNodeInternals } from '@xyflow/react';
import { Check, CircleAlert, History, LoaderCircle, Pencil, Pin, Play, Plus, Power, Trash2, X } from 'lucide-react';
import { memo, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { IconButton } from '../ui/button.tsx';
import { compact } from '../ui/format.ts';
import { EditingContext, type FlowNode, itemsLabel, type NodeData, TILE } from './model.ts';
import { NodeIcon } from './node-icon.tsx';

const PORT_PITCH = 24;
const MARKS = { dirty: 'Edited since it ran', stale: 'Something before it has changed since it ran' };

function Badge({ standing: { running, failed, mark, runs = 0 } }: NodeData): ReactNode {
  const [tone, Icon, title] = running
    ? ['running', LoaderCircle, 'Running']
    : mark
      ? ['warning', mark === 'dirty' ? Pencil : History, MARKS[mark]]
      : failed
        ? ['error', X, 'Failed']
        : ['success', Check, 'Ran'];
  return (
    (running || runs > 0) && (
      <span className={`node-badge result ${tone}`} title={title}>
        <Icon aria-hidden />
        {runs > 1 && compact(runs)}
      </span>
    )
  );
}

/** The count of a lone output stands on its connection, if it has one. */
function PortName({ name, items, open }: { name?: string; items?: number; open: boolean }): ReactNode {
  if (name === undefined) return open && !!items && <span className="port-name">{itemsLabel(items)}</span>;
  return (
    <span className="port-name">
      <span className="clipped">{name}</span>
      {!!items && <strong>{compact(items)}</strong>}
    </span>
  );
}

function Tools({ node: { name, disabled } }: NodeData): ReactNode {
  const editing = use(EditingContext)!;
  return (
    <div className="node-tools nodrag" onClick={(event) => event.stopPropagation()}>
      <IconButton icon={Play} label={`Run ${name}`} onClick={() => editing.step(name)} />
      <IconButton
        icon={Power}
        label={disabled ? 'Enable' : 'Disable'}
        keys="D"
        onClick={() => editing.toggle([name])}
      />
      <IconButton icon={Trash2} label="Delete" keys="Delete" onClick={() => editing.remove([name])} />
    </div>
  );
}

export const StepNode = memo(
  function StepNode({ id, data, dragging }: NodeProps<FlowNode>): ReactNode {
    const { node, facts, standing, inputs, outputs } = data;
    const editing = use(EditingContext);
    const [hovered, setHovered] = useState(false);
    const remeasure = useUpdateNodeInternals();
    const ports = `${inputs} ${outputs.length}`;
    const measured = useRef(ports);
    useEffect(() => {
      if (measured.current !== ports) remeasure(id);
      measured.current = ports;
    }, [id, ports, remeasure]);

    const height = Math.max(TILE, Math.max(inputs, outputs.length) * PORT_PITCH);
    const top = (index: number, of: number): number => height / 2 + (index - (of - 1) / 2) * PORT_PITCH;
    const problems = node.disabled ? [] : (facts?.problems ?? []);
    const states = { trigger: facts?.trigger, disabled: node.disabled, failed: standing.failed && !standing.mark };
    return (
      <div
        className={['tile', ...Object.entries(states).flatMap(([name, is]) => (is ? [name] : []))].join(' ')}
        style={{ height, marginTop: (TILE - height) / 2 }}
        onPointerEnter={() => setHovered(true)}
        onPointerLeave={() => setHovered(false)}
      >
        <NodeIcon type={node.type} unknown={facts?.known === false} />
        <Badge {...data} />
        {standing.pinned && (
          <span className="node-badge pinned" title="Pinned">
            <Pin aria-hidden />
          </span>
        )}
        {problems.length > 0 && (
          <span className="node-badge problem" title={problems.join('\n')}>
            <CircleAlert aria-hidden />
          </span>
        )}
        <div className="node-name">
          <strong>{node.name}</strong>
          {facts?.known === false && <small>Unknown type</small>}
          {node.notesInFlow === true && typeof node.notes === 'string' && <small>{node.notes}</small>}
          {!!standing.failures && <span className="badge error">{compact(standing.failures)} failed</span>}
          {!!standing.unmatched && <span className="badge warning">{compact(standing.unmatched)} unmatched</span>}
        </div>
        {Array.from({ length: inputs }, (_, index) => (
          <Handle
            key={index}
            id={String(index)}
            type="target"
            position={Position.Left}
            style={{ top: top(index, inputs) }}
          />
        ))}
        {outputs.map(({ name, open }, output) => (
          <div key={output} className="port" style={{ top: top(output, outputs.length) }}>
            <Handle id={String(output)} type="source" position={Position.Right} />
            <PortName
              name={outputs.length > 1 ? name || `Output ${output}` : undefined}
              items={standing.sent?.[output]}
              open={open}
            />
            {open && editing && (
              <button
                type="button"
                className="port-add nodrag"
                tabIndex={-1}
                aria-label={`Add a node after ${id}${outputs.length > 1 ? `: ${name || output}` : ''}`}
                onClick={(event) => {
                  event.stopPropagation();
                  editing.add({ kind: 'after', from: id, output });
                }}
              >
                <Plus aria-hidden />
              </button>
            )}
          </div>
        ))}
        {hovered && !dragging && editing && <Tools {...data} />}
      </div>
    );
  },
  (a, b) => a.data === b.data && a.dragging === b.dragging,
);
