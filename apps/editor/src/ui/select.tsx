import type { ComponentProps, ReactNode } from 'react';

interface Props<T> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange: (value: T) => void;
}

/** Values keep their type. One that is not among the options is shown as it is, and stays until another is chosen. */
export function Select<T>({ value, options, onChange, ...rest }: Props<T>): ReactNode {
  const all = options.some(([each]) => each === value) ? options : [[value, String(value ?? '')] as const, ...options];
  return (
    <select
      value={all.findIndex(([each]) => each === value)}
      onChange={({ target }) => onChange(all[Number(target.value)]![0])}
      {...rest}
    >
      {all.map(([, label], index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}
