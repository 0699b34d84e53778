import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { attempt } from './toasts.tsx';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  icon?: LucideIcon;
  kind?: 'primary' | 'danger' | 'quiet';
  /** Whatever it throws or rejects with is shown. */
  onClick?: () => unknown;
}

export function Button({ icon: Icon, kind, onClick, children, className = '', ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`button ${kind ?? ''} ${className}`}
      onClick={onClick && (() => attempt(onClick))}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, keys, ...rest }: Props & { label: string; keys?: string }): ReactNode {
  return (
    <Button kind="quiet" className="icon" aria-label={label} title={keys ? `${label} (${keys})` : label} {...rest} />
  );
}
