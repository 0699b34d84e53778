import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';
import { toast } from './toasts.tsx';

/** `navigator.clipboard` does not exist on a page that is served over plain HTTP. */
export function copyText(text: string, what: string): void {
  function fill(event: ClipboardEvent): void {
    event.stopImmediatePropagation();
    event.preventDefault();
    event.clipboardData!.setData('text/plain', text);
  }
  addEventListener('copy', fill, true);
  const copied = document.execCommand('copy');
  removeEventListener('copy', fill, true);
  toast(copied ? `Copied ${what}` : 'The browser did not allow copying', copied ? 'info' : 'error');
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFile(accept: string): Promise<File> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept });
    input.onchange = () => resolve(input.files![0]!);
    input.click();
  });
}

export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <span className="copyable">
      <code>{text}</code>
      <IconButton icon={Copy} label={`Copy ${what}`} onClick={() => copyText(text, what)} />
    </span>
  );
}
