import type { BinaryFile, Files, Item, JsonObject } from '@millrace/node-kit';
import type { ParsedMail } from 'mailparser';

export async function parseMail(source: Buffer): Promise<ParsedMail> {
  return (await import('mailparser')).simpleParser(source);
}

/** The whole message, with each header as its line. */
export function resolvedJson({ headers: _parsed, headerLines, attachments: _files, ...rest }: ParsedMail): JsonObject {
  const headers = Object.fromEntries(headerLines.map(({ key, line }) => [key, line]));
  return JSON.parse(JSON.stringify({ headers, ...rest })) as JsonObject;
}

/** With the attachments as `<prefix>0`, `<prefix>1` and so on, when there is a prefix. */
export async function withAttachments(
  json: JsonObject,
  mail: ParsedMail,
  prefix: string | undefined,
  files: Files,
): Promise<Item> {
  if (prefix === undefined || mail.attachments.length === 0) return { json };
  const binary: Record<string, BinaryFile> = {};
  for (const [at, { content, filename, contentType }] of mail.attachments.entries()) {
    binary[prefix + at] = await files.write(content, { fileName: filename, mimeType: contentType });
  }
  return { json, binary };
}
