// oxlint-disable unbound-method -- the methods of the package's Buffer are wrapped, and called with their receiver
import { Buffer } from 'buffer';
import { natives } from '../host.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** The `buffer` package reads the URL-safe alphabet as base64, but does not know its name. */
function addBase64Url(): void {
  const takeTheName = (method: Method): Method =>
    function (first, ...rest) {
      return method.call(this, first, ...rest.map((argument) => (argument === 'base64url' ? 'base64' : argument)));
    };
  const { toString, write } = Buffer.prototype as Buffer;
  Object.assign(Buffer, {
    from: takeTheName(Buffer.from as Method),
    byteLength: takeTheName(Buffer.byteLength as Method),
  });
  Object.assign(Buffer.prototype as Buffer, {
    write: takeTheName(write as Method),
    toString(this: Buffer, encoding?: BufferEncoding, start?: number, end?: number): string {
      if (encoding !== 'base64url') return toString.call(this, encoding, start, end);
      return toString.call(this, 'base64', start, end).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
    },
  });
}

function btoa(value: unknown): string {
  const text = String(value);
  if (/[\u0100-\uffff]/.test(text)) throw new Error('btoa() takes only Latin-1 characters');
  return Buffer.from(text, 'latin1').toString('base64');
}

function atob(value: unknown): string {
  const text = String(value).replace(/\s/g, '');
  if (!/^[A-Za-z\d+/]*={0,2}$/.test(text) || text.length % 4 === 1) throw new Error('atob() needs base64');
  return Buffer.from(text, 'base64').toString('latin1');
}

class TextEncoder {
  readonly encoding = 'utf-8';

  encode(text: unknown = ''): Uint8Array {
    return new Uint8Array(Buffer.from(String(text)));
  }
}

class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  constructor(label = 'utf-8', { fatal = false, ignoreBOM = false } = {}) {
    this.encoding = natives.charset(label);
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), { stream = false } = {}): string {
    if (stream) throw new Error('The option "stream" of TextDecoder is not supported');
    const bytes = ArrayBuffer.isView(input)
      ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
      : new Uint8Array(input);
    return natives.decode(bytes, this.encoding, { fatal: this.fatal, ignoreBOM: this.ignoreBOM });
  }
}

export function installEncodings(): void {
  addBase64Url();
  Object.assign(globalThis, { Buffer, btoa, atob, TextEncoder, TextDecoder });
}
