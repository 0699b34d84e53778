import type { ReactNode } from 'react';
import { type Dragged, dropTarget } from '../data/fields.ts';
import { newId } from '../draft/draft.ts';
import { Select } from '../ui/select.tsx';
import { TextControl, TypedControl } from './controls.tsx';
import { useNodeForm } from './form-context.ts';
import { OPERAND_TYPES } from './operators.ts';
import { listOf, Rows, type Values, valuesOf } from './rows.tsx';
import { type Control, ValueField } from './value-field.tsx';

const TYPES = OPERAND_TYPES.filter(([type]) => type !== 'dateTime');

function assignmentOf({ name, expression, type }: Dragged): Values {
  return { id: newId(), name, value: `={{ ${expression} }}`, type: type === 'null' ? 'string' : type };
}

/** The fields that a Set node writes. */
export function Assignments({ value, onChange }: Control): ReactNode {
  const { readOnly } = useNodeForm();
  const rows = listOf<Values>(valuesOf(value).assignments);
  const set = (assignments: Values[]): void => onChange({ ...valuesOf(value), assignments });
  return (
    <>
      <Rows<Values>
        noun="Field"
        rows={rows}
        onChange={set}
        fresh={() => ({ id: newId(), name: '', value: '', type: 'string' })}
      >
        {(row, change) => (
          <>
            <div className="row top">
              <Select
                aria-label="Type"
                value={row.type}
                options={TYPES}
                onChange={(type) => change({ ...row, type })}
              />
              <ValueField bare label="Name" value={row.name} onChange={(name) => change({ ...row, name })}>
                {(control) => <TextControl {...control} placeholder="Name" />}
              </ValueField>
            </div>
            <ValueField bare label="Value" value={row.value} onChange={(value) => change({ ...row, value })}>
              {(control) => <TypedControl {...control} type={row.type} />}
            </ValueField>
          </>
        )}
      </Rows>
      {!readOnly && (
        <div className="drop-zone" {...dropTarget((field) => set([...rows, assignmentOf(field)]))}>
          Drop an input field here to add it
        </div>
      )}
    </>
  );
}
