import type { KeyboardEvent, ReactNode } from 'react';

interface Props<T extends string> {
  label: string;
  tabs: readonly T[];
  value: T;
  onChange: (tab: T) => void;
  /** Drawn as one small switch, in place of an underlined row. */
  small?: boolean;
}

export function Tabs<T extends string>({ label, tabs, value, onChange, small }: Props<T>): ReactNode {
  function move(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    const index = (tabs.indexOf(value) + step + tabs.length) % tabs.length;
    onChange(tabs[index]!);
    event.currentTarget.querySelectorAll('button')[index]!.focus();
  }
  return (
    <div role="tablist" aria-label={label} className={small ? 'segments' : 'tabs'} onKeyDown={move}>
      {tabs.map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === value}
          tabIndex={tab === value ? 0 : -1}
          onClick={() => onChange(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}
