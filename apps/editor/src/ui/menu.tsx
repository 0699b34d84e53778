import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { IconButton } from './button.tsx';
import { attempt } from './toasts.tsx';

export interface MenuItem {
  label: string;
  run: () => unknown;
  keys?: string;
  checked?: boolean;
  danger?: boolean;
  /** A line comes before it. */
  separated?: boolean;
}

interface Props {
  label: string;
  icon?: LucideIcon;
  heading?: string;
  items: (MenuItem | false | undefined)[];
}

const GAP = 4;

function place(menu: HTMLElement, opener: Element): void {
  const at = opener.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const top = at.bottom + GAP + height < innerHeight ? at.bottom + GAP : Math.max(GAP, at.top - GAP - height);
  Object.assign(menu.style, { top: `${top}px`, left: `${at.right > width + GAP ? at.right - width : at.left}px` });
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  event.stopPropagation();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
}

export function Menu({ label, icon = Ellipsis, heading, items }: Props): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const shown = items.filter((item) => !!item);
  if (shown.length === 0) return null;
  return (
    <>
      <IconButton icon={icon} label={label} popoverTarget={id} aria-haspopup="menu" />
      <div
        ref={menu}
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        className={open ? 'menu placed' : 'menu'}
        onKeyDown={moveFocus}
        onToggle={({ newState, currentTarget }) => {
          setOpen(newState === 'open');
          if (newState !== 'open') return;
          place(currentTarget, currentTarget.previousElementSibling!);
          currentTarget.querySelector('button')!.focus();
        }}
      >
        {heading && <small role="presentation">{heading}</small>}
        {shown.map(({ label, run, keys, checked, danger, separated }) => (
          <button
            key={label}
            type="button"
            role={checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
            aria-checked={checked}
            className={`${danger ? 'danger' : ''} ${separated ? 'separated' : ''}`}
            onClick={() => {
              menu.current!.hidePopover();
              attempt(run);
            }}
          >
            <span className="grow">{label}</span>
            {keys && <kbd aria-hidden>{keys}</kbd>}
            {checked && <Check aria-hidden />}
          </button>
        ))}
      </div>
    </>
  );
}
