import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Field } from '../ui/form.tsx';
import { brief, words } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';

/** The part of JSON Schema that credential types use. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  writeOnly?: boolean;
  contentMediaType?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

export type Data = Record<string, unknown>;

const SECRET = /secret|password|passphrase|token$|key$|^value$|connectionString/i;
const SEVERAL_LINES = /^(ca|cert|key|json|caCert\w*)$|(private|public)Key$|Properties$/i;
/** Connecting an account fills this in. */
const NOT_TYPED = 'oauthTokenData';

interface Props<T> {
  schema: Schema;
  data: T;
  onChange: (data: T) => void;
  /** The stored data fills in whatever is left empty. */
  partial?: boolean;
}

function Rows({ schema, data, onChange }: Props<Data[]>): ReactNode {
  return (
    <>
      {data.map((row, index) => (
        <div key={index} className="row bottom">
          <SchemaFields schema={schema} data={row} onChange={(changed) => onChange(data.with(index, changed))} />
          <IconButton icon={Trash2} label="Remove the row" onClick={() => onChange(data.toSpliced(index, 1))} />
        </div>
      ))}
      <Button icon={Plus} className="add" onClick={() => onChange([...data, {}])}>
        Add a row
      </Button>
    </>
  );
}

function SchemaField({
  name,
  required,
  schema,
  data,
  onChange,
  partial,
}: Props<unknown> & { name: string; required: boolean }): ReactNode {
  const { type, enum: choices, properties, items } = schema.anyOf?.[0] ?? schema;
  const label = schema.title ?? words(name);
  if (properties) {
    return (
      <fieldset className="stack">
        <legend>{label}</legend>
        <SchemaFields schema={schema} data={(data ?? {}) as Data} onChange={onChange} partial={partial} />
      </fieldset>
    );
  }
  if (items?.properties) return <Rows schema={items} data={(data ?? []) as Data[]} onChange={onChange} />;

  const unset = partial ? 'Unchanged' : schema.default === undefined ? '' : brief(schema.default);
  const options =
    type === 'boolean'
      ? [[true, 'Yes'] as const, [false, 'No'] as const]
      : choices?.map((each) => [each, brief(each)] as const);
  const isNumber = type === 'number' || type === 'integer';
  const isSecret = schema.writeOnly ?? SECRET.test(name);
  const typed = {
    required,
    placeholder: unset,
    value: data === undefined ? '' : brief(data, Infinity),
    spellCheck: false,
    onChange: ({ target: { value } }: { target: { value: string } }) =>
      onChange(value === '' ? undefined : isNumber ? Number(value) : value),
  };
  return (
    <Field label={required || partial || options || unset ? label : `${label} (optional)`} hint={schema.description}>
      {options ? (
        <Select<unknown> value={data} options={[[undefined, unset || 'Default'], ...options]} onChange={onChange} />
      ) : schema.contentMediaType || SEVERAL_LINES.test(name) ? (
        <textarea rows={3} className="mono" {...typed} />
      ) : (
        <input
          type={isNumber ? 'number' : isSecret ? 'password' : 'text'}
          autoComplete={isSecret ? 'new-password' : 'off'}
          {...typed}
        />
      )}
    </Field>
  );
}

export function SchemaFields({ schema, data, onChange, partial }: Props<Data>): ReactNode {
  return Object.entries(schema.properties ?? {})
    .filter(([name, each]) => name !== NOT_TYPED && each.const === undefined)
    .map(([name, each]) => (
      <SchemaField
        key={name}
        name={name}
        required={!partial && (schema.required?.includes(name) ?? false)}
        schema={each}
        data={data[name]}
        partial={partial}
        onChange={(value) => onChange({ ...data, [name]: value })}
      />
    ));
}
