import type { NodeDescription } from '@millrace/node-kit/description';
import { Level } from '@millrace/node-kit/visibility';
import type { WorkflowNode } from '@millrace/workflow';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll, useApi } from '../api/queries.ts';
import type { Credential, Facts } from '../api/types.ts';
import { CredentialDialog, useCredentialTypes } from '../credentials/credential-dialog.tsx';
import { IconButton } from '../ui/button.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { Loaded, Notice, Spinner } from '../ui/notice.tsx';
import { Select } from '../ui/select.tsx';
import { followSwitches } from './conditions.tsx';
import { FormContext, type NodeForm, useNodeForm } from './form-context.ts';
import { Parameters } from './parameters.tsx';

export type OnChange = (changes: Partial<WorkflowNode>) => void;

function CredentialField({ type, onChange }: { type: string; onChange: OnChange }): ReactNode {
  const { node, readOnly } = useNodeForm();
  const known = useAll<Credential>('/credentials').data?.filter((each) => each.type === type) ?? [];
  const label = `${useCredentialTypes().get(type)?.displayName ?? type} credential`;
  const { id, name } = node.credentials?.[type] ?? {};
  const choose = (chosen: Credential): void =>
    onChange({ credentials: { ...node.credentials, [type]: { id: chosen.id, name: chosen.name } } });
  const present = known.find((each) => each.id === id);
  const options = known.map((each) => [each, each.name] as const);
  return (
    <div className="parameter">
      <div className="parameter-label">{label}</div>
      <div className="row tight">
        <Select<Credential | undefined>
          aria-label={label}
          className="grow"
          value={present}
          options={present ? options : [[undefined, name ? `${name} (missing)` : 'Choose one'], ...options]}
          onChange={(chosen) => chosen && choose(chosen)}
        />
        {!readOnly && (
          <IconButton
            icon={Plus}
            label="New credential"
            onClick={() => openDialog(<CredentialDialog type={type} onCreated={choose} />)}
          />
        )}
      </div>
    </div>
  );
}

function Described({ facts, onChange }: { facts?: Facts; onChange: OnChange }): ReactNode {
  const { node } = useNodeForm();
  return (
    <Loaded query={useApi<NodeDescription>(`/node-types/${encodeURIComponent(node.type)}`, { fixed: true })}>
      {({ properties, description }) => (
        <>
          {facts?.credentials.map((type) => (
            <CredentialField key={type} type={type} onChange={onChange} />
          ))}
          {properties.length === 0 && <p className="muted">{description} It has no parameters.</p>}
          <Parameters
            level={new Level(properties, node.parameters, node.typeVersion)}
            onChange={(parameters) => onChange({ parameters: followSwitches(node.parameters, parameters) })}
          />
        </>
      )}
    </Loaded>
  );
}

/** A node's parameters, in a form that is made from its type's description. */
export function NodeParameters({
  form,
  facts,
  onChange,
}: {
  form: NodeForm;
  facts?: Facts;
  onChange: OnChange;
}): ReactNode {
  const { node, readOnly } = form;
  if (!facts) return <Spinner />;
  if (!facts.known) {
    return (
      <>
        <Notice tone="warning">
          Millrace has no node of the type <code>{node.type}</code>. It is kept with its parameters, but cannot run.
        </Notice>
        <pre>{JSON.stringify(node.parameters, null, 2)}</pre>
      </>
    );
  }
  return (
    <FormContext value={form}>
      <fieldset className="parameters" disabled={readOnly}>
        <Described facts={facts} onChange={onChange} />
      </fieldset>
    </FormContext>
  );
}
