import { X } from 'lucide-react';
import { createContext, type ReactNode, use, useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { IconButton } from './button.tsx';

const useDialogs = create(() => ({ open: [] as { key: number; content: ReactNode }[] }));
const Closer = createContext<(() => void) | undefined>(undefined);
let opened = 0;

export function openDialog(content: ReactNode): void {
  useDialogs.setState(({ open }) => ({ open: [...open, { key: ++opened, content }] }));
}

export function closeDialogs(): void {
  useDialogs.setState({ open: [] });
}

/** Closes the dialog around the caller. There is none for a dialog that must be answered. */
export function useClose(): (() => void) | undefined {
  return use(Closer);
}

export function Dialogs(): ReactNode {
  return useDialogs(({ open }) => open).map(({ key, content }) => (
    <Closer
      key={key}
      value={() => useDialogs.setState(({ open }) => ({ open: open.filter((each) => each.key !== key) }))}
    >
      {content}
    </Closer>
  ));
}

export function Dialog({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }): ReactNode {
  const close = useClose();
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    (
      dialog.querySelector<HTMLElement>('[data-autofocus]') ??
      dialog.querySelector<HTMLElement>('input, select, textarea')
    )?.focus({ preventScroll: true });
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={element}
      className={wide ? 'wide' : undefined}
      aria-labelledby={heading}
      closedby={close ? 'closerequest' : 'none'}
      onCancel={(event) => {
        if (event.target !== element.current) return;
        event.preventDefault();
        close?.();
      }}
    >
      <header>
        <h2 id={heading}>{title}</h2>
        {close && <IconButton icon={X} label="Close" onClick={close} />}
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}
