import { type Files, type Item, type JsonObject, messageOf } from '@millrace/node-kit';
import type { ParsedMail } from 'mailparser';
import { parseMail, resolvedJson, withAttachments } from '../mail/reading.ts';

export interface Format {
  format: 'simple' | 'resolved' | 'raw';
  downloadAttachments?: boolean;
  dataPropertyAttachmentsPrefixName: string;
}

const MAIN_HEADERS = ['cc', 'date', 'from', 'subject', 'to'];

function simpleJson(mail: ParsedMail): JsonObject {
  const all = mail.headerLines
    .map(
      ({ key, line }) =>
        [
          key,
          line
            .slice(key.length + 1)
            .replace(/\r?\n/g, '')
            .trim(),
        ] as const,
    )
    .reverse();
  const main = all
    .filter(([key]) => MAIN_HEADERS.includes(key))
    .map(([key, line]) => {
      const parsed = mail.headers.get(key) as string | { text?: string } | undefined;
      const isEncoded = line.includes('=?') || /[^\0-~]/.test(line);
      return [key, isEncoded ? (typeof parsed === 'string' ? parsed : (parsed?.text ?? line)) : line] as const;
    });
  const metadata = Object.fromEntries(all.filter(([key]) => !MAIN_HEADERS.includes(key)));
  return { textHtml: mail.html || '', textPlain: mail.text ?? '', metadata, ...Object.fromEntries(main) };
}

export async function itemOf(source: Buffer, uid: number, format: Format, files: Files): Promise<Item> {
  const attributes = { uid };
  if (format.format === 'raw') return { json: { raw: source.toString().replace(/^[^]*?\r?\n\r?\n/, '') } };
  const mail = await parseMail(source).catch(messageOf);
  // One that cannot be read must not hold up those after it.
  if (typeof mail === 'string') {
    const data = await files.write(source, { fileName: `${uid}.eml` });
    return { json: { error: `The mail cannot be read: ${mail}`, attributes }, binary: { data } };
  }
  const isResolved = format.format === 'resolved';
  const prefix = isResolved || format.downloadAttachments ? format.dataPropertyAttachmentsPrefixName : undefined;
  return withAttachments({ ...(isResolved ? resolvedJson(mail) : simpleJson(mail)), attributes }, mail, prefix, files);
}
