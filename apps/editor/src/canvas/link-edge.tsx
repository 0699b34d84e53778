import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath, getSmoothStepPath } from '@xyflow/react';
import { Plus, Trash2 } from 'lucide-react';
import { memo, type ReactNode, use, useState } from 'react';
import { IconButton } from '../ui/button.tsx';
import { EditingContext, type FlowEdge, itemsLabel } from './model.ts';

/** A connection that leads back passes this far below its ends, clear of their names. */
const DETOUR = 104;

export const LinkEdge = memo(function LinkEdge(props: EdgeProps<FlowEdge>): ReactNode {
  const { id, data, selected, sourceX, sourceY, targetX, targetY } = props;
  const { link, items, branches } = data!;
  const editing = use(EditingContext);
  const [hovered, setHovered] = useState(false);
  const [path, x, y] =
    targetX > sourceX
      ? getBezierPath(props)
      : getSmoothStepPath({ ...props, borderRadius: 14, offset: 28, centerY: Math.max(sourceY, targetY) + DETOUR });
  return (
    <g
      className={`link ${items ? 'used' : ''} ${link.kind === 'main' ? '' : 'foreign'}`}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <BaseEdge path={path} />
      {!!items && !branches && (
        <text x={x} y={y} dy="0.35em" textAnchor="middle" className="link-count">
          {itemsLabel(items)}
        </text>
      )}
      {editing && (hovered || selected) && (
        <EdgeLabelRenderer>
          <div className="link-tools nodrag nopan" style={{ left: x, top: y }}>
            <IconButton icon={Plus} label="Insert a node" onClick={() => editing.add({ kind: 'between', link })} />
            <IconButton icon={Trash2} label="Delete the connection" onClick={() => editing.disconnect([id])} />
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  );
});
