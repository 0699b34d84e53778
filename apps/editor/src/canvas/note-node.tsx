import { type NodeProps, NodeResizer } from '@xyflow/react';
import { memo, type ReactNode, use } from 'react';
import { Markdown } from './markdown.tsx';
import { EditingContext, type FlowNode } from './model.ts';

export const NoteNode = memo(function NoteNode({ id, data: { node }, selected }: NodeProps<FlowNode>): ReactNode {
  const editing = use(EditingContext);
  const { content, color } = node.parameters;
  return (
    <>
      <div className="note" data-colour={Number(color) || 1}>
        <Markdown text={typeof content === 'string' ? content : ''} />
      </div>
      {editing && selected && (
        <NodeResizer
          minWidth={120}
          minHeight={64}
          onResizeEnd={(_, { x, y, width, height }) => editing.resize(id, [x, y], { width, height })}
        />
      )}
    </>
  );
});
