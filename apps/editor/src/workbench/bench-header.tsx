import { useReactFlow } from '@xyflow/react';
import { Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useStore } from 'zustand';
import { useCan } from '../access/session.ts';
import { api } from '../api/client.ts';
import { FlowControlDialog } from '../overview/flow-control.tsx';
import { archive, exportFile, restore, saveCopy } from '../pages/workflow-actions.ts';
import { WorkflowState } from '../pages/workflow-state.tsx';
import { HistoryDialog } from '../publishing/history-dialog.tsx';
import { openPublishing } from '../publishing/publish-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { confirm } from '../ui/form.tsx';
import { count } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { chooseFile } from '../ui/transfer.tsx';
import { useBench, useDraft, useStored } from './bench.ts';
import { addText } from './clipboard.ts';
import { commandsOf, KeysDialog } from './commands.tsx';
import { useFindings } from './findings.tsx';
import { SavingBanner, SavingLabel } from './saving-state.tsx';
import { TriggerFaults } from './trigger-faults.tsx';
import { DependenciesDialog, DetailsDialog, SettingsDialog } from './workflow-dialogs.tsx';

function WorkflowMenu(): ReactNode {
  const bench = useBench();
  const flow = useReactFlow();
  const stored = useStored();
  const { canEdit, saver } = bench;
  const canWrite = useCan('workflows:write');
  const refresh = (): Promise<void> => saver.refresh();
  const unpublish = (): void =>
    confirm(
      `Unpublish ${bench.draft.name}?`,
      'Its webhooks answer 404 and its schedules stop, until it is published again.',
      'Unpublish',
      async () => {
        await api.post(`/workflows/${(await saver.flush()).id}/unpublish`);
        await refresh();
      },
    );
  return (
    <Menu
      label="Workflow actions"
      items={[
        canEdit && { label: 'Name, description and tags', run: () => openDialog(<DetailsDialog bench={bench} />) },
        canEdit && { label: 'Settings', run: () => openDialog(<SettingsDialog bench={bench} />) },
        canEdit &&
          stored && {
            label: 'Flow control',
            run: () => openDialog(<FlowControlDialog workflow={stored} onSaved={refresh} />),
          },
        stored && { label: 'History', run: () => openDialog(<HistoryDialog bench={bench} />) },
        stored && { label: 'Dependencies', run: () => openDialog(<DependenciesDialog id={stored.id} />) },
        { label: 'Export', separated: true, run: () => exportFile({ ...stored, ...bench.draft }) },
        canEdit && {
          label: 'Import from a file',
          run: async () => addText(bench, flow, await (await chooseFile('.json')).text()),
        },
        canWrite && stored && { label: 'Duplicate', run: () => saveCopy(bench.draft) },
        canEdit && stored && { label: 'Clear the results', run: () => bench.runs.keep({}) },
        { label: 'Keys', keys: '?', run: () => openDialog(<KeysDialog commands={commandsOf(bench, flow)} />) },
        canEdit && stored?.active && { label: 'Unpublish', danger: true, separated: true, run: unpublish },
        canEdit &&
          stored && {
            label: 'Archive',
            danger: true,
            separated: !stored.active,
            run: () => archive(stored, () => navigate('/')),
          },
        canWrite &&
          stored?.isArchived && { label: 'Restore', separated: true, run: () => restore(stored.id).then(refresh) },
      ]}
    />
  );
}

export function BenchHeader(): ReactNode {
  const bench = useBench();
  const { name, nodes } = useDraft();
  const { stored, saving } = useStore(bench.saver.store);
  const findings = useFindings();
  return (
    <>
      <title>{`${name} · Millrace`}</title>
      <header className="bar">
        <h1 className="clipped">
          <button
            type="button"
            className="name"
            title="Rename"
            disabled={!bench.canEdit}
            onClick={() => openDialog(<DetailsDialog bench={bench} />)}
          >
            {name}
          </button>
        </h1>
        <WorkflowState workflow={stored} edited={saving.is !== 'saved' && saving.is !== 'saving'} />
        <SavingLabel />
        <span className="grow" />
        {findings.length > 0 && (
          <Button
            kind="quiet"
            icon={Lightbulb}
            onClick={() => bench.view.setState({ showsFindings: true, open: undefined })}
          >
            {count(findings.length, 'finding')}
          </Button>
        )}
        {stored && (
          <Link className="button quiet" href={`/workflow/${stored.id}/executions`}>
            Executions
          </Link>
        )}
        {bench.canEdit && (
          <Button title="Shift+P" disabled={nodes.length === 0} onClick={() => openPublishing(bench)}>
            Publish
          </Button>
        )}
        <WorkflowMenu />
      </header>
      <SavingBanner />
      <TriggerFaults />
    </>
  );
}
