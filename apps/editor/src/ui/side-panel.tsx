import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

interface Props {
  label: string;
  /** In place of the label. */
  heading?: ReactNode;
  actions?: ReactNode;
  onClose?: () => void;
  children: ReactNode;
}

/** Moves the focus to the panel that is about to be drawn, or to its control that asks for it. */
export function focusPanel(): void {
  requestAnimationFrame(() => {
    const panel = document.querySelector<HTMLElement>('.side-panel');
    (panel?.querySelector<HTMLElement>('[data-autofocus]:enabled') ?? panel)?.focus();
  });
}

export function SidePanel({ label, heading, actions, onClose, children }: Props): ReactNode {
  return (
    <aside className="side-panel" aria-label={label} tabIndex={-1}>
      <header>
        {heading ?? <h2 className="grow">{label}</h2>}
        {actions}
        {onClose && <IconButton icon={X} label="Close the panel" keys="Esc" onClick={onClose} />}
      </header>
      {children}
    </aside>
  );
}
