import { isExpression } from '@millrace/node-kit/visibility';
import { type ReactNode, useState } from 'react';
import { CodeEditor } from '../code/code-editor.tsx';
import { dropTarget, typeOf } from '../data/fields.ts';
import { Hint } from '../ui/form.tsx';
import { brief } from '../ui/format.ts';
import { errorText, useEvaluated, useNodeForm } from './form-context.ts';

export interface Control<T = unknown> {
  label: string;
  value: T;
  onChange: (value: unknown) => void;
}

interface Props extends Control {
  description?: string;
  /** The value can be no expression. */
  fixed?: boolean;
  /** The label is not shown. */
  bare?: boolean;
  /** Beside the label. */
  tools?: ReactNode;
  /** What the text of an expression becomes as a fixed value. */
  fromText?: (text: string) => unknown;
  /** Draws the control of a fixed value. */
  children: (control: Control) => ReactNode;
}

export const asText = (value: unknown): string => (value === undefined || value === null ? '' : brief(value, Infinity));

function Result({ expression }: { expression: string }): ReactNode {
  const result = useEvaluated(expression);
  if (!result) return null;
  const error = errorText(result);
  return (
    <output
      className={error ? 'result error' : 'result'}
      aria-live="off"
      title={error ? undefined : typeOf(result.value)}
    >
      {error ?? (result.value === '' ? 'Empty text' : brief(result.value, 400))}
    </output>
  );
}

/** A value that is fixed or an expression. Typing `=` first or `{{` anywhere makes it one, and so does a dropped field. */
export function ValueField(props: Props): ReactNode {
  const { label, value, onChange, description, fixed, bare, tools, fromText = (text) => text, children } = props;
  const { readOnly, evaluator } = useNodeForm();
  const [switched, setSwitched] = useState(false);
  const isOn = !fixed && isExpression(value);

  function change(given: unknown): void {
    const opensBraces = typeof given === 'string' && given.includes('{{') && !asText(value).includes('{{');
    const next = !fixed && opensBraces && !isExpression(given) ? `=${asText(given)}` : given;
    setSwitched(isExpression(next));
    onChange(next);
  }
  function toggle(): void {
    setSwitched(!isOn);
    const text = typeof value === 'string' || value === undefined ? asText(value) : `{{ ${asText(value)} }}`;
    onChange(isOn ? fromText(text.slice(1)) : `=${text}`);
  }
  // An expression's editor takes a drop itself, where it lands.
  const drop = fixed || readOnly || isOn ? {} : dropTarget(({ expression }) => onChange(`={{ ${expression} }}`));
  return (
    <div className="parameter" {...drop}>
      {!bare && (
        <div className="parameter-label">
          <span className="grow">{label}</span>
          {tools}
        </div>
      )}
      <div className="parameter-value">
        <div className="grow">
          {isOn ? (
            <CodeEditor
              label={label}
              language="template"
              value={value.slice(1)}
              onChange={(text) => onChange(`=${text}`)}
              around={evaluator}
              readOnly={readOnly}
              autoFocus={switched}
            />
          ) : (
            children({ label, value, onChange: change })
          )}
          {isOn && <Result expression={value} />}
        </div>
        {!fixed && (!readOnly || isOn) && (
          <button
            type="button"
            className="fx"
            aria-pressed={isOn}
            aria-label={`${label} is an expression`}
            title="Fixed or expression"
            onClick={toggle}
          >
            {'{ }'}
          </button>
        )}
        {bare && tools}
      </div>
      {description && <Hint text={description} />}
    </div>
  );
}
