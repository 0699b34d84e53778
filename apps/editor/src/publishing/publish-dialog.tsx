import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import type { Finding, Named, Problem, Workflow } from '../api/types.ts';
import { differences } from '../draft/differences.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog, useClose } from '../ui/dialog.tsx';
import { Check, Field, Form } from '../ui/form.tsx';
import { count } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { toast } from '../ui/toasts.tsx';
import type { Bench } from '../workbench/bench.ts';
import { FindingNotice } from '../workbench/findings.tsx';
import { DifferenceList } from './difference-list.tsx';
import { Replay } from './replay.tsx';

interface Callee extends Named {
  published: boolean;
  hasUnpublishedChanges: boolean;
}

interface DryRun {
  errors: Problem[];
  findings?: Finding[];
  callees: Callee[];
}

interface Props {
  bench: Bench;
  workflow: Workflow;
  check: DryRun;
  /** The callees whose drafts production does not run yet, each with what stands in its way. */
  behind: (Callee & Pick<DryRun, 'errors'>)[];
}

const dryRun = (id: string): Promise<DryRun> => api.post(`/workflows/${id}/publish?dryRun=true`);

function PublishDialog({ bench, workflow, check, behind }: Props): ReactNode {
  const { errors } = check;
  const findings = (check.findings ?? []).filter(
    ({ node, message }) => !errors.some((error) => error.node === node && error.message === message),
  );
  const close = useClose()!;
  const { id, versionId, activeVersion, nodes, connections, settings } = workflow;
  async function publish({ name, ...ticked }: Record<string, string>): Promise<void> {
    const label = name?.trim() || undefined;
    for (const callee of behind.toReversed())
      if (ticked[`callee ${callee.id}`]) await api.post(`/workflows/${callee.id}/publish`, { name: label });
    // By its id, so that what is published is what was shown.
    await api.post(`/workflows/${id}/publish`, { versionId, name: label });
    await bench.saver.refresh();
    toast('Published. New events run this version');
  }
  function show(node: string): void {
    close();
    bench.open(node);
  }
  return (
    <Dialog title={`Publish ${workflow.name}`} wide>
      <Form action="Publish" disabled={errors.length > 0} onSubmit={publish}>
        {errors.length > 0 && (
          <h3 tabIndex={-1} data-autofocus>
            {count(errors.length, 'problem')} to mend first
          </h3>
        )}
        {errors.map(({ node, message }, index) => (
          <Notice key={index} tone="error">
            <div className="row">
              <span className="grow">{node ? `${node}: ${message}` : message}</span>
              {node && <Button onClick={() => show(node)}>Open</Button>}
            </div>
          </Notice>
        ))}
        <h3>{activeVersion ? 'Changes since the published version' : 'The first version'}</h3>
        <DifferenceList
          differences={differences(activeVersion ?? { nodes: [], connections: {} }, { nodes, connections, settings })}
          same="No node or connection has changed."
        />
        {behind.length > 0 && (
          <fieldset className="stack close">
            <legend>Sub-workflows</legend>
            {behind.map((callee) => (
              <Check
                key={callee.id}
                name={`callee ${callee.id}`}
                defaultChecked={callee.errors.length === 0}
                disabled={callee.errors.length > 0}
                label={
                  <span>
                    Publish {callee.name} too{' '}
                    <small>
                      ·
                      {callee.errors.map(({ message }) => message).join('. ') ||
                        (callee.published ? 'It has unpublished changes' : 'It was never published')}
                    </small>
                  </span>
                }
              />
            ))}
          </fieldset>
        )}
        {findings.length > 0 && (
          <details open={findings.some(({ severity }) => severity === 'error')}>
            <summary>{count(findings.length, 'finding')} of the linter, which do not stop publishing</summary>
            <div className="stack tight">
              {findings.map((finding, index) => (
                <FindingNotice key={index} finding={finding}>
                  {finding.node !== null && <Button onClick={() => show(finding.node!)}>Open {finding.node}</Button>}
                </FindingNotice>
              ))}
            </div>
          </details>
        )}
        {activeVersion && <Replay workflowId={id} />}
        <Field label="Version name (optional)">
          <input name="name" maxLength={128} autoComplete="off" data-autofocus />
        </Field>
      </Form>
    </Dialog>
  );
}

/** Finds out everything first, so that nothing is learnt only after confirming. */
export async function openPublishing(bench: Bench): Promise<void> {
  await bench.saver.flush();
  await bench.saver.refresh();
  const workflow = bench.saver.stored!;
  const check = await dryRun(workflow.id);
  const behind = await Promise.all(
    check.callees
      .filter(({ id, published, hasUnpublishedChanges }) => id !== workflow.id && (!published || hasUnpublishedChanges))
      .map(async (callee) => ({ ...callee, errors: (await dryRun(callee.id)).errors })),
  );
  openDialog(<PublishDialog bench={bench} workflow={workflow} check={check} behind={behind} />);
}
