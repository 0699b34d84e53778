import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { IconButton } from './button.tsx';
import { openDialog, useClose } from './dialog.tsx';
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

type Spot = Pick<MouseEvent, 'clientX' | 'clientY'>;

const GAP = 4;

function placeByOpener(menu: HTMLElement): void {
  const at = menu.previousElementSibling!.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const top = at.bottom + GAP + height < innerHeight ? at.bottom + GAP : Math.max(GAP, at.top - GAP - height);
  Object.assign(menu.style, { top: `${top}px`, left: `${at.right > width + GAP ? at.right - width : at.left}px` });
}

/** The pointer stays over the menu, since releasing its button anywhere else would close the menu. */
function placeAt(menu: HTMLElement, { clientX, clientY }: Spot): void {
  const left = Math.min(clientX - GAP, innerWidth - menu.offsetWidth);
  const top = Math.min(clientY - GAP, innerHeight - menu.offsetHeight);
  Object.assign(menu.style, { top: `${top}px`, left: `${left}px` });
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  event.stopPropagation();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
}

/** With a spot, it opens there at once. Otherwise it waits for the button before it. */
function Popover({ id, spot, label, heading, items }: Omit<Props, 'icon'> & { id?: string; spot?: Spot }): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  const close = useClose();
  const [open, setOpen] = useState(false);
  useEffect(() => spot && menu.current!.showPopover(), [spot]);
  return (
    <div
      ref={menu}
      id={id}
      popover="auto"
      role="menu"
      aria-label={label}
      className={open ? 'menu placed' : 'menu'}
      onKeyDown={moveFocus}
      onContextMenu={(event) => event.preventDefault()}
      onToggle={({ newState, currentTarget }) => {
        setOpen(newState === 'open');
        if (newState !== 'open') return spot && close!();
        if (spot) placeAt(currentTarget, spot);
        else placeByOpener(currentTarget);
        currentTarget.querySelector('button')!.focus();
      }}
    >
      {heading && <small role="presentation">{heading}</small>}
      {items
        .filter((item) => !!item)
        .map(({ label, run, keys, checked, danger, separated }) => (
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
  );
}

export function Menu({ icon = Ellipsis, ...menu }: Props): ReactNode {
  const id = useId();
  if (!menu.items.some(Boolean)) return null;
  return (
    <>
      <IconButton icon={icon} label={menu.label} popoverTarget={id} aria-haspopup="menu" />
      <Popover id={id} {...menu} />
    </>
  );
}

export function openContextMenu({ clientX, clientY }: Spot, label: string, items: Props['items']): void {
  openDialog(<Popover spot={{ clientX, clientY }} label={label} items={items} />);
}
