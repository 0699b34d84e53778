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

type Choices = [value: string, label: string][];

const KEEPING: Choices = [
  ['all', 'Keep'],
  ['none', 'Do not keep'],
];
const CHOICES: Record<string, Choices> = {
  errorWorkflow: [['', 'Nothing']],
  executionOrder: [
    ['v0', 'Level by level (older)'],
    ['v1', 'One branch after another'],
  ],
  saveDataSuccessExecution: KEEPING,
  saveDataErrorExecution: KEEPING,
  callerPolicy: [
    ['workflowsFromSameOwner', 'Any workflow here'],
    ['workflowsFromAList', 'The listed workflows'],
    ['none', 'No workflow'],
  ],
};

export function SettingsDialog({ bench }: { bench: Bench }): ReactNode {
  const { settings } = bench.draft;
  /** A value that means "not set" is shown as nothing, or as the first choice. */
  const initial = (name: string): string =>
    asText(settings[name]).replace(/^(DEFAULT|-\d+|0)$/, '') || (CHOICES[name]?.[0]![0] ?? '');
  function save(given: Record<string, string>): void {
    const changed = Object.entries(given).filter(([name, text]) => text !== initial(name));
    const values = changed.map(([name, text]) => [name, name === 'executionTimeout' ? Number(text) || -1 : text]);
    bench.edit((draft) => ({
      ...draft,
      settings: { ...draft.settings, ...(Object.fromEntries(values) as WorkflowSettings) },
    }));
  }
  const choice = (name: string, label: string, more: Choices = []): ReactNode => {
    const options = [...CHOICES[name]!, ...more];
    const present = initial(name);
    if (!options.some(([value]) => value === present)) options.push([present, present]);
    return (
      <Field label={label}>
        <select name={name} defaultValue={present}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </Field>
    );
  };
  return (
    <Dialog title="Settings" wide>
      <Loaded query={useWorkflows()}>
        {(workflows) => (
          <Form action="Save" onSubmit={save}>
            <div className="two-columns">
              {choice(
                'errorWorkflow',
                'When it fails, run',
                workflows.map(({ id, name }) => [id, name]),
              )}
              {choice('executionOrder', 'Order of branches')}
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
                  defaultValue={initial('executionTimeout')}
                  placeholder="None"
                />
              </Field>
              {choice('saveDataSuccessExecution', 'Successful executions')}
              {choice('saveDataErrorExecution', 'Failed executions')}
              {choice('callerPolicy', 'May be called by')}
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
