import type { ReactNode } from 'react';
import type { Workflow } from '../api/types.ts';

export function WorkflowState({ workflow, edited }: { workflow?: Workflow; edited?: boolean }): ReactNode {
  if (workflow?.isArchived) return <span className="badge">Archived</span>;
  if (!workflow?.active) return <span className="badge">Draft</span>;
  return (
    <span className="row">
      <span className="badge success">Published</span>
      {workflow.settings.paused && <span className="badge warning">Paused</span>}
      {(edited || workflow.hasUnpublishedChanges) && <span className="badge warning">Unpublished changes</span>}
    </span>
  );
}
