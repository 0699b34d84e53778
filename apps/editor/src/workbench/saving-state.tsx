import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import type { Workflow } from '../api/types.ts';
import { differences } from '../draft/differences.ts';
import { draftOf } from '../draft/draft.ts';
import { saveCopy } from '../pages/workflow-actions.ts';
import { DifferenceList } from '../publishing/difference-list.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog, useClose } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { moment } from '../ui/format.ts';
import { Failure, Notice } from '../ui/notice.tsx';
import { type Bench, useBench } from './bench.ts';

const LABELS = {
  saved: 'Saved',
  saving: 'Saving…',
  waiting: 'Not saved yet',
  refused: 'Not saved',
  conflict: 'Not saved',
};

export function SavingLabel(): ReactNode {
  const { saver, canEdit } = useBench();
  const { saving, stored } = useStore(saver.store);
  return (
    <small role="status" aria-label="Saving">
      {!canEdit ? 'Read only' : (stored || saving.is !== 'saved') && LABELS[saving.is]}
    </small>
  );
}

function ConflictDialog({ bench: { saver, draft }, theirs }: { bench: Bench; theirs: Workflow }): ReactNode {
  const close = useClose()!;
  function takeTheirs(): void {
    saver.takeTheirs(theirs);
    close();
  }
  return (
    <Dialog title="Choose which draft to keep" wide>
      <Form
        action="Overwrite theirs"
        danger
        onSubmit={() => saver.overwrite(theirs)}
        beside={
          <>
            <Button onClick={takeTheirs}>Take theirs</Button>
            <Button onClick={() => saveCopy(draft).then(takeTheirs)}>Save mine as a copy</Button>
          </>
        }
      >
        <p>Their draft was saved on {moment(theirs.updatedAt)}. Overwriting it would make these changes:</p>
        <DifferenceList
          differences={differences(draftOf(theirs), draft)}
          same="Only the name or the description differs."
        />
      </Form>
    </Dialog>
  );
}

/** Says why the draft is not being saved. */
export function SavingBanner(): ReactNode {
  const bench = useBench();
  const saving = useStore(bench.saver.store, (state) => state.saving);
  if (saving.is === 'refused') return <Failure error={saving.error} />;
  return (
    saving.is === 'conflict' && (
      <Notice tone="error">
        <div className="row">
          <span className="grow">
            Someone else has changed this workflow. Your edits are kept here, and are not saved.
          </span>
          <Button onClick={() => openDialog(<ConflictDialog bench={bench} theirs={saving.theirs} />)}>
            Compare and choose
          </Button>
        </div>
      </Notice>
    )
  );
}

/** Keeps unsaved edits when the page goes, and takes up others' changes when it is looked at again. */
export function useSafeguards({ saver, runs }: Bench): void {
  useEffect(() => {
    const ending = new AbortController();
    addEventListener('beforeunload', (event) => !saver.keep() && event.preventDefault(), ending);
    addEventListener('pagehide', () => saver.keep(), ending);
    addEventListener('focus', () => saver.refresh().catch(() => {}), ending);
    return () => {
      ending.abort();
      runs.leave();
      saver.leave();
    };
  }, [saver, runs]);
}
