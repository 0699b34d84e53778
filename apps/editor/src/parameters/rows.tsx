import { ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { useNodeForm } from './form-context.ts';

export type Values = Record<string, unknown>;

export const valuesOf = (given: unknown): Values =>
  typeof given === 'object' && given !== null && !Array.isArray(given) ? (given as Values) : {};

export const listOf = <T,>(given: unknown): T[] => (Array.isArray(given) ? (given as T[]) : []);

export function omit(values: Values, name: string): Values {
  const { [name]: _gone, ...others } = values;
  return others;
}

interface Props<T> {
  /** What one row is called. */
  noun: string;
  rows: T[];
  onChange: (rows: T[]) => void;
  fresh: () => T;
  children: (row: T, change: (row: T) => void) => ReactNode;
}

/** A list whose rows can be added, removed and put in order. */
export function Rows<T>({ noun, rows, onChange, fresh, children }: Props<T>): ReactNode {
  const { readOnly } = useNodeForm();
  return (
    <>
      {rows.map((row, index) => (
        <div key={index} className="parameter-row" role="group" aria-label={`${noun} ${index + 1}`}>
          <div className="parameter-label">
            <span className="grow">{`${noun} ${index + 1}`}</span>
            {!readOnly && index > 0 && (
              <IconButton
                icon={ArrowUp}
                label="Move up"
                onClick={() => onChange(rows.toSpliced(index - 1, 2, row, rows[index - 1]!))}
              />
            )}
            {!readOnly && (
              <IconButton
                icon={X}
                label={`Remove ${noun.toLowerCase()} ${index + 1}`}
                onClick={() => onChange(rows.toSpliced(index, 1))}
              />
            )}
          </div>
          {children(row, (changed) => onChange(rows.with(index, changed)))}
        </div>
      ))}
      {!readOnly && (
        <Button icon={Plus} kind="quiet" className="add" onClick={() => onChange([...rows, fresh()])}>
          {`Add ${noun.toLowerCase()}`}
        </Button>
      )}
    </>
  );
}

export function Group({
  label,
  tools,
  children,
}: {
  label: string;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="parameter-group" role="group" aria-label={label}>
      <div className="parameter-label">
        <span className="grow">{label}</span>
        {tools}
      </div>
      {children}
    </div>
  );
}
