import { messageOf } from '@millrace/workflow';
import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';

type Tone = 'info' | 'warning' | 'error';

const SHOWN_MS: Record<Tone, number> = { info: 4000, warning: 9000, error: 9000 };
const MOST = 3;

const useToasts = create(() => ({ toasts: [] as { text: string; tone: Tone }[] }));

export function toast(text: string, tone: Tone = 'info'): void {
  const added = { text, tone };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((each) => each.text !== text), added].slice(-MOST),
  }));
  setTimeout(
    () => useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((each) => each !== added) })),
    SHOWN_MS[tone],
  );
}

/** Does something that a person asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  void (async () => await action())().catch((error: unknown) => {
    if (!(error instanceof DOMException && error.name === 'AbortError')) toast(messageOf(error), 'error');
  });
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  const region = useRef<HTMLDivElement>(null);
  // Showing it anew lifts it above a dialog that has opened since.
  useEffect(() => {
    region.current!.hidePopover();
    region.current!.showPopover();
  }, [toasts]);
  return (
    <div ref={region} popover="manual" className="toasts" role="status">
      {toasts.map(({ text, tone }) => (
        <div key={text} className={`toast ${tone}`}>
          {text}
        </div>
      ))}
    </div>
  );
}
