import { serialize } from 'node:v8';

export type Call = [port: string, method: string, args: unknown[]];

/** Answers come in the order of their calls. */
export type Answer = { value: unknown } | { error: string };

/** The first answer: each port's methods. */
export type Shape = Record<string, string[]>;

/** Gives the number of bytes. A plain `postMessage` would copy the whole pool behind each Buffer. */
export function send(
  port: { postMessage(bytes: Uint8Array, moved: ArrayBuffer[]): void },
  message: Call | Answer,
): number {
  const bytes = serialize(message);
  const { length } = bytes;
  port.postMessage(bytes, [bytes.buffer]);
  return length;
}
