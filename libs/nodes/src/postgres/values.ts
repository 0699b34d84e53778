// From the server's text to JSON, whatever this process's time zone, and without losing a digit.

import { type Json, parseJson } from '@millrace/node-kit';
import type { CustomTypesConfig } from 'pg';
import { exactNumber } from '../sql/parameters.ts';

type Parse = (text: string) => unknown;
type Defaults = (oid: number) => Parse;

const TEXT_LIST = 1009;
/** What the driver's own parsers give as plain JSON: booleans, small integers, and lists of those, of text and of ids. */
const PLAIN = new Set([16, 21, 23, 26, 1000, 1005, 1007, TEXT_LIST, 1014, 1015, 1041, 1183, 2951]);
const TIME = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(?:\.(\d+))?([+-]\d\d(?::\d\d)?)?)?$/;

/** In UTC. A time without a zone keeps its digits. What has no such form, such as `infinity`, stays as it is. */
function timeOf(text: string): string {
  const [, day, time = '00:00:00', fraction = '', offset = '+00'] = TIME.exec(text) ?? [];
  if (!day) return text;
  return new Date(`${day}T${time}${offset.padEnd(6, ':00')}`)
    .toISOString()
    .replace('000Z', `${fraction.padEnd(3, '0')}Z`);
}

const floatOf: Parse = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);

export function parsersFor(defaults: Defaults, asNumbers: boolean): CustomTypesConfig {
  const large: Parse = asNumbers ? exactNumber : String;
  const asJson =
    (oid: number): Parse =>
    (text) =>
      JSON.parse(JSON.stringify(defaults(oid)(text))) as Json;
  // The type, the type of its lists, and the parser.
  const own: [number, number, Parse][] = [
    [20, 1016, large],
    [1700, 1231, large],
    [700, 1021, floatOf],
    [701, 1022, floatOf],
    [114, 199, parseJson],
    [3802, 3807, parseJson],
    [1082, 1182, timeOf],
    [1114, 1115, timeOf],
    [1184, 1185, timeOf],
    [17, 1001, asJson(17)],
    [1186, 1187, asJson(1186)],
    [600, 1017, asJson(600)],
  ];
  const parsers = new Map<number, Parse>();
  for (const [oid, listOid, parse] of own) {
    const each = (entry: unknown): unknown =>
      Array.isArray(entry) ? entry.map(each) : entry === null ? null : parse(entry as string);
    parsers.set(oid, parse).set(listOid, (text) => each(defaults(TEXT_LIST)(text)));
  }
  const getTypeParser = (oid: number): Parse => parsers.get(oid) ?? (PLAIN.has(oid) ? defaults(oid) : String);
  return { getTypeParser } as CustomTypesConfig;
}
