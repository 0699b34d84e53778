import type { StructureProperty } from '@millrace/node-kit/description';
import { isObject } from '@millrace/workflow';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import type { Workflow } from '../api/types.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { ask, Check } from '../ui/form.tsx';
import { Select } from '../ui/select.tsx';
import { TypedControl } from './controls.tsx';
import { useNodeForm } from './form-context.ts';
import { PickButton, PickControl, WORKFLOWS } from './pick-lists.tsx';
import { listOf, omit, type Values, valuesOf } from './rows.tsx';
import { asText, type Control, ValueField } from './value-field.tsx';

type Props = Control & { property: StructureProperty; tools?: ReactNode };

const CALLS_WORKFLOW = /\.executeWorkflow$/;

const located = (value: unknown): unknown => (isObject(value) ? value.value : value);

/** The workflow that an Execute Workflow node names by a fixed id. */
function useCallee(): Workflow | undefined {
  const { type, parameters } = useNodeForm().node;
  const id = asText(located(parameters.workflowId));
  return useApi<Workflow>(
    CALLS_WORKFLOW.test(type) && /^[\w-]+$/.test(id) ? `/workflows/${id}?excludePinnedData=true` : undefined,
  ).data;
}

/** Names something elsewhere: by a choice from a list, or by its id, name or URL. */
export function Locator({ property, label, value, onChange, tools }: Props): ReactNode {
  const { node } = useNodeForm();
  const { pickList = CALLS_WORKFLOW.test(node.type) ? WORKFLOWS : undefined, modes } = property;
  const name = useCallee()?.name ?? asText(valuesOf(value).cachedResultName);
  const modeOf = (text: string): string => (/^https?:/.test(text) ? 'url' : modes?.includes('name') ? 'name' : 'id');
  return (
    <ValueField
      label={label}
      tools={tools}
      description={name && name !== located(value) ? name : property.description}
      value={located(value)}
      onChange={(typed) => onChange({ __rl: true, mode: modeOf(asText(typed)), value: typed })}
    >
      {(control) => (
        <PickControl
          {...control}
          list={pickList}
          onPick={(entry) => onChange({ __rl: true, mode: 'list', value: entry.value, cachedResultName: entry.name })}
        />
      )}
    </ValueField>
  );
}

function declaredInputs(callee: Workflow | undefined): Values[] {
  const trigger = callee?.nodes.find(({ type }) => type.endsWith('.executeWorkflowTrigger'));
  return listOf<Values>(valuesOf(trigger?.parameters.workflowInputs).values);
}

/** A value for each column of a table, or for each input of a sub-workflow. */
export function Mapper({ property: { pickList }, value, onChange }: Props): ReactNode {
  const { node, readOnly } = useNodeForm();
  const isCall = CALLS_WORKFLOW.test(node.type);
  const mapping: Values = { mappingMode: 'defineBelow', ...valuesOf(value) };
  const values = valuesOf(mapping.value);
  const matching = listOf<string>(mapping.matchingColumns);
  const types = new Map(declaredInputs(useCallee()).map(({ name, type = 'string' }) => [asText(name), type]));
  const isByHand = mapping.mappingMode === 'defineBelow';
  const names = [...new Set([...types.keys(), ...(isByHand ? Object.keys(values) : []), ...matching])];
  const set = (changes: Values): void => onChange({ ...mapping, ...changes });
  const without = (name: string): string[] => matching.filter((each) => each !== name);
  const add = (name: string): void =>
    set(
      isByHand ? { value: { ...values, [name]: values[name] ?? '' } } : { matchingColumns: [...without(name), name] },
    );
  const noun = isCall ? 'input' : isByHand ? 'column' : 'column to match on';
  const tools = (name: string): ReactNode => (
    <>
      {!isCall && (
        <Check
          label="Match on it"
          checked={matching.includes(name)}
          onChange={(on) => set({ matchingColumns: on ? [...matching, name] : without(name) })}
        />
      )}
      {!readOnly && !types.has(name) && (
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          onClick={() => set({ value: omit(values, name), matchingColumns: without(name) })}
        />
      )}
    </>
  );
  return (
    <>
      {!isCall && (
        <Select
          aria-label="Mapping"
          value={mapping.mappingMode}
          options={[
            ['defineBelow', 'A value for each column'],
            ['autoMapInputData', "The input's fields of the same names"],
          ]}
          onChange={(mappingMode) => set({ mappingMode })}
        />
      )}
      {names.map((name) => (
        <ValueField
          key={name}
          label={name}
          tools={tools(name)}
          fixed={!isByHand}
          value={values[name]}
          onChange={(given) => set({ value: { ...values, [name]: given } })}
        >
          {(control) => isByHand && <TypedControl {...control} type={types.get(name)} />}
        </ValueField>
      ))}
      {!readOnly && (
        <div className="row tight">
          <Button icon={Plus} kind="quiet" className="add" onClick={() => ask(`Add ${noun}`, 'Name', '', 'Add', add)}>
            Add {noun}
          </Button>
          {pickList && <PickButton label="a column" list={pickList} onPick={(entry) => add(String(entry.value))} />}
        </div>
      )}
    </>
  );
}
