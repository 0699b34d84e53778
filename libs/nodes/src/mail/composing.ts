import type { Readable } from 'node:stream';
import { fileOf, type Files, type Item, NodeError } from '@millrace/node-kit';
import { readableOf } from '../files/streams.ts';
import { namesIn } from '../lists/names.ts';

type Addresses = Partial<Record<'from' | 'to' | 'cc' | 'bcc' | 'replyTo', string>>;

export interface Attachment {
  filename: string;
  contentType: string;
  content: Readable;
  cid?: string;
}

export interface Draft extends Addresses {
  subject: string;
  text?: string;
  html?: string;
  attachments?: Attachment[];
  inReplyTo?: string;
  references?: string;
}

/** What the mail library may be handed. No value can add a header, and none can make it read a file or a URL. */
export function messageOf(draft: Draft): Draft & { disableFileAccess: true; disableUrlAccess: true } {
  const checked: Addresses = {};
  for (const name of ['from', 'to', 'cc', 'bcc', 'replyTo'] as const) {
    checked[name] = draft[name]?.trim() || undefined;
    // What follows a line break would be read as more recipients.
    if (/[\r\n]/.test(checked[name]?.replace(/,\s+/g, ',') ?? ''))
      throw new NodeError(`The address in "${name}" holds a line break`);
  }
  const subject = draft.subject.replace(/\s*[\r\n]\s*/g, ' ');
  return { ...draft, ...checked, subject, disableFileAccess: true, disableUrlAccess: true };
}

/** `keys` has commas between them. HTML can show an `inline` one as `cid:<key>`. */
export function attachmentsOf(item: Item, keys: string | undefined, files: Files, inline = false): Attachment[] {
  return namesIn(keys).map((key) => {
    const file = fileOf(item, key);
    const content = readableOf(file, files);
    return { filename: file.fileName ?? key, contentType: file.mimeType, content, cid: inline ? key : undefined };
  });
}
