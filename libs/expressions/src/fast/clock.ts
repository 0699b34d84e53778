// `$now` and `$today` on the fast path. A date lives only inside one chain of the calls below, so no other closure
// ever meets one.

import { isObject } from '@millrace/workflow';
import type { AnyNode } from 'acorn';
import { DateTime } from 'luxon';
import { DATE_EXTENSIONS } from '../extensions/dates.ts';
import { findExtension } from '../extensions/kinds.ts';
import { staticKeyOf } from '../script.ts';
import { type Closure, DEFERRED, type FastFrame } from './access.ts';
import { isSmallScalar } from './calls.ts';

type DateClosure = (frame: FastFrame) => DateTime;
type CompileList = (nodes: AnyNode[]) => (frame: FastFrame) => unknown[];

const words = (text: string): Set<string | undefined> => new Set(text.split(' '));

// `setZone` and `setLocale` are left out: Luxon keeps what it builds for each name for ever.
const MOVES = words('plus minus startOf endOf beginningOf endOfMonth set toUTC');
const WRITERS = words('toISO toISODate toISOTime toFormat format toMillis toSeconds toUnixInteger toString');
const FIELDS = words('year quarter month day hour minute second millisecond weekday weekNumber');

/** For a chain that ends in a date. */
export function compileDate(node: AnyNode, compileList: CompileList): DateClosure | undefined {
  if (node.type !== 'Identifier') return compileCall(node, MOVES, compileList) as DateClosure | undefined;
  if (node.name === '$now') return now;
  return node.name === '$today' ? (frame) => now(frame).startOf('day') : undefined;
}

/** For a chain that makes text or a number of a date. */
export function compileDateReading(node: AnyNode, compileList: CompileList): Closure | undefined {
  if (node.type !== 'MemberExpression') return compileCall(node, WRITERS, compileList);
  const field = staticKeyOf(node);
  const dateOf = FIELDS.has(field) ? compileDate(node.object, compileList) : undefined;
  return dateOf && ((frame) => dateOf(frame)[field as keyof DateTime]);
}

function now({ reader: { facts } }: FastFrame): DateTime {
  return DateTime.fromMillis(facts.frozen?.now ?? Date.now(), { zone: facts.timezone, locale: 'en-US' });
}

function compileCall(node: AnyNode, names: Set<string | undefined>, compileList: CompileList): Closure | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const name = staticKeyOf(node.callee)!;
  const dateOf = names.has(name) ? compileDate(node.callee.object, compileList) : undefined;
  if (!dateOf) return undefined;
  const argumentsOf = compileList(node.arguments);
  const extension = findExtension(DATE_EXTENSIONS, name);
  return (frame) => {
    const date = dateOf(frame);
    const args = argumentsOf(frame) as never[];
    if (!args.every(MOVES.has(name) ? isAmount : isSmallScalar)) throw DEFERRED;
    if (extension) return extension(date as never, ...args);
    return (date[name as keyof DateTime] as (...args: never[]) => unknown)(...args);
  };
}

/** Such as `7`, `'days'` or `{ days: 7 }`. */
function isAmount(value: unknown): boolean {
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? Object.values(value).every(isSmallScalar) : isSmallScalar(value);
}
