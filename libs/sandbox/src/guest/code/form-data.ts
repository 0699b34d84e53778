import { Buffer } from 'buffer';
import type { ScriptPart } from '../../calls.ts';

type FileOptions = string | { filename?: string; contentType?: string };

/** A multipart body for the HTTP helpers. A value is text or a Buffer. */
export class FormData {
  readonly parts: ScriptPart[] = [];

  append(name: string, value: unknown, options: FileOptions = {}): void {
    const { filename, contentType } = typeof options === 'string' ? { filename: options } : options;
    const bytes = (value instanceof Uint8Array ? Buffer.from(value) : Buffer.from(String(value))).toString('base64');
    this.parts.push({ name, bytes, fileName: filename, mimeType: contentType });
  }

  /** Empty, as the helpers set the content type and its boundary themselves. */
  getHeaders(): Record<string, string> {
    return {};
  }
}
