import type { WorkflowSettings } from '@millrace/workflow';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, everyPage } from '../api/client.ts';
import { useApi, useWorkflows } from '../api/queries.ts';
import type { Named } from '../api/types.ts';
import { asText } from '../parameters/value-field.tsx';
import { Dialog, useClose } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Loaded } from '../ui/notice.tsx';
import type { Bench } from './bench.ts';

async function setTags(workflowId: string, names: string[]): Promise<void> {
  const known = await everyPage<Named>('/tags');
  const tags = await Promise.all(
    names.map(async (name) => known.find((tag) => tag.name === name) ?? api.post<Named>('/tags', { name })),
  );
  await api.put(
    `/workflows/${workflowId}/tags`,
    tags.map(({ id }) => ({ id })),
  );
}

export function DetailsDialog({ bench }: { bench: Bench }): ReactNode {
  const { name, description } = bench.draft;
  const tags = bench.saver.stored?.tags.map((tag) => tag.name).join(', ') ?? '';
  async function save(given: Record<string, string>): Promise<void> {
    bench.edit((draft) => ({ ...draft, name: given.name!.trim(), description: given.description || null }));
    if (given.tags === tags) return;
    const { id } = await bench.saver.flush();
    await setTags(id, [
      ...new Set(
        given
          .tags!.split(',')
          .map((tag) => tag.trim())
          .filter(Boolean),
      ),
    ]);
    await bench.saver.refresh();
  }
  return (
    <Dialog title="Name, description and tags">
      <Form action="Save" onSubmit={save}>
        <Field label="Name">
          <input
            name="name"
            defaultValue={name}
            maxLength={128}
            pattern=".*\S.*"
            required
            onFocus={({ target }) => target.select()}
          />
        </Field>
        <Field label="Description">
          <textarea name="description" rows={3} defaultValue={description ?? ''} />
        </Field>
        <Field label="Tags" hint="With commas between them.">
          <input name="tags" defaultValue={tags} />
        </Field>
      </Form>
    </Dialog>
  );
}

const KEEPING = { all: 'Keep', none: 'Do not keep' };

export function SettingsDialog({ bench }: { bench: Bench }): ReactNode {
  const { settings } = bench.draft;
  const shown: Record<string, string> = {};
  const initial = (name: string, unset = ''): string =>
    (shown[name] = asText(settings[name]).replace(/^DEFAULT$/, '') || unset);
  function save(given: Record<string, string>): void {
    const changed = Object.entries(given).filter(([name, text]) => text !== shown[name]);
    const values = changed.map(([name, text]) => [name, name === 'executionTimeout' ? Number(text) || -1 : text]);
    bench.edit((draft) => ({
      ...draft,
      settings: { ...draft.settings, ...(Object.fromEntries(values) as WorkflowSettings) },
    }));
  }
  const choice = (name: string, label: string, options: [string, string][]): ReactNode => (
    <Field label={label}>
      <select name={name} defaultValue={initial(name, options[0]![0])}>
        {[...new Map([[initial(name, options[0]![0]), asText(settings[name])], ...options])].map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
  return (
    <Dialog title="Settings" wide>
      <Loaded query={useWorkflows()}>
        {(workflows) => (
          <Form action="Save" onSubmit={save}>
            <div className="two-columns">
              {choice('errorWorkflow', 'When it fails, run', [
                ['', 'Nothing'],
                ...workflows.map(({ id, name }): [string, string] => [id, name]),
              ])}
              {choice('executionOrder', 'Order of branches', [
                ['v0', 'Level by level (older)'],
                ['v1', 'One branch after another'],
              ])}
              <Field label="Time zone">
                <input
                  name="timezone"
                  defaultValue={initial('timezone')}
                  placeholder="That of the server"
                  list="time-zones"
                />
              </Field>
              <Field label="Time limit, in seconds">
                <input
                  name="executionTimeout"
                  type="number"
                  min={1}
                  defaultValue={(shown.executionTimeout = initial('executionTimeout').replace(/^(-.*|0)$/, ''))}
                  placeholder="None"
                />
              </Field>
              {choice('saveDataSuccessExecution', 'Successful executions', Object.entries(KEEPING))}
              {choice('saveDataErrorExecution', 'Failed executions', Object.entries(KEEPING))}
              {choice('callerPolicy', 'May be called by', [
                ['workflowsFromSameOwner', 'Any workflow here'],
                ['workflowsFromAList', 'The listed workflows'],
                ['none', 'No workflow'],
              ])}
              <Field label="Listed workflows">
                <input
                  name="callerIds"
                  defaultValue={initial('callerIds')}
                  placeholder="Ids, with commas between them"
                />
              </Field>
            </div>
            <datalist id="time-zones">
              {Intl.supportedValuesOf('timeZone').map((zone) => (
                <option key={zone} value={zone} />
              ))}
            </datalist>
            <small>These take effect in production when the workflow is next published.</small>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

const RELATIONS = { calls: 'Calls', calledBy: 'Is called by', credentials: 'Uses the credentials' };

export function DependenciesDialog({ id }: { id: string }): ReactNode {
  const close = useClose();
  return (
    <Dialog title="Dependencies">
      <Loaded query={useApi<Record<string, Named[]>>(`/workflows/${id}/dependencies`)}>
        {(all) =>
          Object.entries(RELATIONS).map(([relation, title]) => (
            <section key={relation}>
              <h3>{title}</h3>
              {all[relation]!.length === 0 && <p className="muted">None</p>}
              {all[relation]!.map((each) => (
                <p key={each.id}>
                  <Link
                    href={relation === 'credentials' ? '/credentials' : `/workflow/${encodeURIComponent(each.id)}`}
                    onClick={close}
                  >
                    {each.name}
                  </Link>
                </p>
              ))}
            </section>
          ))
        }
      </Loaded>
    </Dialog>
  );
}
