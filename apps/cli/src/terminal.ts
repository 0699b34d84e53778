import { styleText, type InspectColor } from 'node:util';
import { oneLine } from './lifetime.ts';

/** All but line breaks, tabs and colours. Names and errors come from files and strangers, and must not steer a terminal. */
// oxlint-disable-next-line no-control-regex
const CONTROLS = /\u001b(?!\[\d+m)|[\u0000-\u0008\u000b-\u001a\u001c-\u001f\u007f-\u009f]/g;
const LEVELS = new Map<string, InspectColor>([
  ['error', 'red'],
  ['crashed', 'red'],
  ['warning', 'yellow'],
  ['canceled', 'yellow'],
  ['success', 'green'],
]);

/** The command's own output. */
export function say(text: string): void {
  console.log(text.replace(CONTROLS, ''));
}

export function sayJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Progress and remarks, which a pipe does not get. */
export function remark(text: string): void {
  console.error(text.replace(CONTROLS, ''));
}

export function complain(error: unknown): void {
  if (process.env.MILLRACE_LOG_LEVEL === 'debug') console.error(error);
  else remark(`millrace: ${oneLine(error)}`);
}

/** A status or a severity, in its colour where the output is a terminal. */
export function coloured(level: string, text = level): string {
  const colour = LEVELS.get(level);
  return colour ? styleText(colour, text) : text;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function indented(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

/** The lines of a difference, each with its sign. */
export function colouredDiff(text: string): string {
  return text.replace(/^[-+].*/gm, (line) => styleText(line.startsWith('-') ? 'red' : 'green', line));
}
