import type { WorkflowNode } from '@millrace/workflow';
import type { ReactNode } from 'react';
import { Check, Field } from '../ui/form.tsx';
import { Select } from '../ui/select.tsx';
import type { OnChange } from './node-form.tsx';
import { asText } from './value-field.tsx';

type Switch = 'disabled' | 'alwaysOutputData' | 'executeOnce' | 'retryOnFail' | 'notesInFlow';

export function NodeSettings({
  node,
  readOnly,
  onChange,
}: {
  node: WorkflowNode;
  readOnly: boolean;
  onChange: OnChange;
}): ReactNode {
  const check = (name: Switch, label: string): ReactNode => (
    <Check label={label} checked={node[name] === true} onChange={(on) => onChange({ [name]: on || undefined })} />
  );
  const amount = (
    name: 'maxTries' | 'waitBetweenTries' | 'maxWaitBetweenTries',
    label: string,
    unset: number,
  ): ReactNode => (
    <Field label={label}>
      <input
        type="number"
        min={0}
        placeholder={String(unset)}
        value={node[name] ?? ''}
        onChange={({ target: { valueAsNumber } }) =>
          onChange({ [name]: valueAsNumber >= 0 ? valueAsNumber : undefined })
        }
      />
    </Field>
  );
  return (
    <fieldset className="parameters" disabled={readOnly}>
      {check('disabled', 'Disabled: hand the input on unchanged')}
      {check('executeOnce', 'Run for the first item only')}
      {check('alwaysOutputData', 'Give an empty item in place of none')}
      {check('retryOnFail', 'Try again when it fails')}
      {node.retryOnFail && (
        <div className="parameter-row two-columns">
          {amount('maxTries', 'Tries', 3)}
          {amount('waitBetweenTries', 'Wait, in ms', 1000)}
          <Field label="Later waits">
            <Select<WorkflowNode['retryBackoff']>
              value={node.retryBackoff ?? 'fixed'}
              options={[
                ['fixed', 'Stay the same'],
                ['exponential', 'Double'],
              ]}
              onChange={(retryBackoff) => onChange({ retryBackoff })}
            />
          </Field>
          {node.retryBackoff === 'exponential' && amount('maxWaitBetweenTries', 'Longest wait, in ms', 3_600_000)}
        </div>
      )}
      <Field label="When it fails">
        <Select<WorkflowNode['onError']>
          value={node.onError ?? (node.continueOnFail ? 'continueRegularOutput' : 'stopWorkflow')}
          options={[
            ['stopWorkflow', 'Stop the workflow'],
            ['continueRegularOutput', 'Go on, with the error as an item'],
            ['continueErrorOutput', 'Go on, by an output for errors'],
          ]}
          onChange={(onError) => onChange({ onError, continueOnFail: undefined })}
        />
      </Field>
      <Field label="Notes">
        <textarea
          rows={4}
          value={asText(node.notes)}
          onChange={({ target }) => onChange({ notes: target.value || undefined })}
        />
      </Field>
      {check('notesInFlow', 'Show the notes on the canvas')}
      <small>
        <code>{node.type}</code>, version {node.typeVersion}
      </small>
    </fieldset>
  );
}
