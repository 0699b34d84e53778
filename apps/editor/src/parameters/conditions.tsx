import { isObject } from '@millrace/workflow';
import type { ReactNode } from 'react';
import { newId } from '../draft/draft.ts';
import { Select } from '../ui/select.tsx';
import { TextControl, TypedControl } from './controls.tsx';
import { errorText, useEvaluated, useNodeForm } from './form-context.ts';
import { OPERAND_TYPES, type Operator, operationsOf, operatorOf } from './operators.ts';
import { listOf, Rows, type Values, valuesOf } from './rows.tsx';
import { type Control, ValueField } from './value-field.tsx';

interface Condition {
  id?: string;
  leftValue?: unknown;
  rightValue?: unknown;
  operator?: Operator;
}

const newCondition = (): Condition => ({ id: newId(), leftValue: '', rightValue: '', operator: operatorOf('string') });

/** The node's two switches, as each list of conditions carries them. Only that copy decides. */
function switchesOf(parameters: Values): Values {
  const { ignoreCase, looseTypeValidation } = { ...valuesOf(parameters.options), ...parameters };
  return { caseSensitive: !ignoreCase, typeValidation: looseTypeValidation ? 'loose' : 'strict' };
}

/** The new parameters, in which every list of conditions follows a switch that was changed. */
export function followSwitches(before: Values, after: Values): Values {
  const changed = Object.entries(switchesOf(after)).filter(([name, value]) => switchesOf(before)[name] !== value);
  const follow = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(follow);
    if (!isObject(value)) return value;
    if ('combinator' in value)
      return { ...value, options: { ...valuesOf(value.options), ...Object.fromEntries(changed) } };
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, follow(each)]));
  };
  return changed.length > 0 ? (follow(after) as Values) : after;
}

function Verdict({ filter }: { filter: Values }): ReactNode {
  const result = useEvaluated(filter);
  if (!result) return null;
  const error = errorText(result);
  return (
    <output className={`badge ${error ? 'warning' : result.value ? 'success' : ''}`} aria-live="off" title={error}>
      {error ? 'Unknown' : result.value ? 'Holds' : 'Does not hold'}
    </output>
  );
}

export function Conditions({ value, onChange }: Control): ReactNode {
  const { node } = useNodeForm();
  const options = { ...switchesOf(node.parameters), leftValue: '', version: 2 };
  const filter = { options, conditions: [newCondition()], combinator: 'and', ...valuesOf(value) };
  const conditions = listOf<Condition>(filter.conditions);
  return (
    <>
      {conditions.length > 1 && (
        <Select
          aria-label="Combine"
          value={filter.combinator}
          options={[
            ['and', 'All must hold'],
            ['or', 'One must hold'],
          ]}
          onChange={(combinator) => onChange({ ...filter, combinator })}
        />
      )}
      <Rows
        noun="Condition"
        rows={conditions}
        fresh={newCondition}
        onChange={(conditions) => onChange({ ...filter, conditions })}
      >
        {(row, change) => {
          const { type, operation } = row.operator ?? operatorOf('string');
          const { singleValue, rightType = type } = operatorOf(type, operation);
          return (
            <>
              <ValueField
                bare
                label="Left value"
                value={row.leftValue}
                onChange={(leftValue) => change({ ...row, leftValue })}
              >
                {(control) => <TextControl {...control} placeholder="Drop a field, or type a value" />}
              </ValueField>
              <div className="row">
                <Select
                  aria-label="Type"
                  value={type}
                  options={OPERAND_TYPES}
                  onChange={(chosen) => change({ ...row, operator: operatorOf(chosen, operation) })}
                />
                <Select
                  aria-label="Operation"
                  className="grow"
                  value={operation}
                  options={operationsOf(type)}
                  onChange={(chosen) => change({ ...row, operator: operatorOf(type, chosen) })}
                />
                {row.leftValue !== '' && <Verdict filter={{ ...filter, conditions: [row] }} />}
              </div>
              {!singleValue && (
                <ValueField
                  bare
                  label="Right value"
                  value={row.rightValue}
                  onChange={(rightValue) => change({ ...row, rightValue })}
                >
                  {(control) => <TypedControl {...control} type={rightType} />}
                </ValueField>
              )}
            </>
          );
        }}
      </Rows>
    </>
  );
}
