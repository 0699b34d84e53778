import { type ReactNode, useState } from 'react';
import { Check } from '../ui/form.tsx';
import { Select } from '../ui/select.tsx';
import { asText, type Control } from './value-field.tsx';

// The controls of fixed values.

export function TextControl({ label, value, onChange, placeholder }: Control & { placeholder?: string }): ReactNode {
  return (
    <textarea
      className="line"
      rows={1}
      aria-label={label}
      placeholder={placeholder}
      spellCheck={false}
      value={asText(value)}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={(event) =>
        event.key === 'Enter' &&
        !event.shiftKey &&
        !event.ctrlKey &&
        !event.metaKey &&
        !asText(value).includes('\n') &&
        event.preventDefault()
      }
    />
  );
}

/** Text that is no number is kept as it was typed, for the node to refuse. */
export function NumberControl({ label, value, onChange }: Control): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      aria-label={label}
      inputMode="decimal"
      value={typed ?? asText(value)}
      onBlur={() => setTyped(undefined)}
      onChange={({ target: { value: text } }) => {
        setTyped(text);
        onChange(
          text.trim() && Number.isFinite(Number(text)) && Math.abs(Number(text)) < 2 ** 53 ? Number(text) : text,
        );
      }}
    />
  );
}

export function BooleanControl({ label, value, onChange }: Control): ReactNode {
  return (
    <Select<unknown>
      aria-label={label}
      value={value}
      options={[
        [true, 'True'],
        [false, 'False'],
      ]}
      onChange={onChange}
    />
  );
}

interface Choices {
  options: { name: string; value: unknown }[];
}

export function ChoiceControl({ label, value, onChange, options }: Control & Choices): ReactNode {
  return (
    <Select
      aria-label={label}
      value={value}
      options={options.map((each) => [each.value, each.name])}
      onChange={onChange}
    />
  );
}

export function ChoicesControl({ label, value, onChange, options }: Control & Choices): ReactNode {
  const chosen: unknown[] = Array.isArray(value) ? value : [];
  return (
    <div className="choices" role="group" aria-label={label}>
      {options.map(({ name, value: each }) => (
        <Check
          key={name}
          label={name}
          checked={chosen.includes(each)}
          onChange={(on) => onChange(on ? [...chosen, each] : chosen.filter((other) => other !== each))}
        />
      ))}
    </div>
  );
}

/** For a value whose type is named beside it. */
export function TypedControl({ type, ...control }: Control & { type: unknown }): ReactNode {
  if (type === 'boolean') return <BooleanControl {...control} />;
  return type === 'number' ? <NumberControl {...control} /> : <TextControl {...control} placeholder={control.label} />;
}
