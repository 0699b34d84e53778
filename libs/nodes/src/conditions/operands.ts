import { describeValue, type FieldType, isLongInteger, isObject, NodeError, tryConvert } from '@millrace/node-kit';
import { DateTime } from 'luxon';

/** A `timestamp` is the date of a version 1 condition: it may be a number of milliseconds, and may not be missing. */
export type OperandType = FieldType | 'dateTime' | 'timestamp' | 'any';

/** The settings stored with a list of conditions. They decide, whatever the node's own switches say. */
export interface ConditionOptions {
  caseSensitive?: boolean;
  typeValidation?: string;
  version?: number;
}

const NAMES_ZONE = /\b(?:GMT|UTC?|[ECMP][SD]T)\b|\dZ\b|:\d\d\s*[+-]\d/i;

/**
 * One side of a condition as its operator takes it: null and undefined stay, a date is epoch milliseconds, and an
 * integer too long for a double is a BigInt. Throws `NodeError` when the value is not of the type.
 */
export function operand(value: unknown, type: OperandType, options: ConditionOptions, zone: string): unknown {
  if (type === 'any') return value;
  if (type === 'timestamp') return typeof value === 'number' ? value : instantOf(value, zone);
  if (value === undefined || value === null) return value;
  if (type === 'dateTime') return instantOf(value, zone);
  if (hasType(value, type)) return value;

  const { version = 1, typeValidation } = options;
  if (type === 'number' && isLongInteger(value)) return BigInt(value);
  if (type === 'number' && version >= 3 && isBlank(value)) return null;
  const mismatch = `A condition on ${type} values was given ${describeValue(value)}`;
  if (typeValidation !== 'loose') {
    throw new NodeError(mismatch, { description: 'Change the type of the comparison, or let the node convert types.' });
  }
  if (type === 'boolean') return (version >= 2 ? tryConvert(value, type) : undefined) ?? Boolean(value);
  const converted = tryConvert(value, type);
  if (converted === undefined) throw new NodeError(`${mismatch}, which does not convert`);
  return converted;
}

function hasType(value: unknown, type: FieldType): boolean {
  if (type === 'array') return Array.isArray(value);
  return type === 'object' ? isObject(value) : typeof value === type;
}

function isBlank(value: unknown): boolean {
  return typeof value === 'string' ? value.trim() === '' : Array.isArray(value) && value.length === 0;
}

function instantOf(value: unknown, zone: string): number {
  const instant = typeof value === 'string' ? parseDate(value.trim(), zone) : NaN;
  if (Number.isNaN(instant)) {
    throw new NodeError(`A condition on dates was given ${describeValue(value)}`, {
      description: 'Give a date as text, such as 2024-03-10T12:00:00Z.',
    });
  }
  return instant;
}

/** Text that names no zone is in `zone`, never in the server's. */
function parseDate(text: string, zone: string): number {
  const iso = DateTime.fromISO(text, { zone });
  if (iso.isValid) return iso.toMillis();
  const sql = DateTime.fromSQL(text, { zone });
  if (sql.isValid) return sql.toMillis();
  if (NAMES_ZONE.test(text)) return Date.parse(text);
  const wallClock = DateTime.fromJSDate(new Date(`${text} UTC`), { zone: 'utc' });
  return wallClock.setZone(zone, { keepLocalTime: true }).toMillis();
}
