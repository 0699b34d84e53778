import { type History, type Json, type NodeContext, NodeError, type Outputs, relink } from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { contentKey } from '../lists/content-key.ts';
import type { Parameters } from './description.ts';

const DEFAULT_HISTORY_SIZE = 10_000;

/** New items go to the first output, and those that an earlier run has seen to the second. */
export async function splitByHistory(
  context: NodeContext<Parameters>,
  { logic, options = {} }: Parameters,
): Promise<Outputs> {
  const history = context.history(options.scope ?? 'node');
  const parametersOf = await context.parametersFor([...context.items.keys()]);
  const all = context.items.map((_, index) => parametersOf(index));
  let isNew: boolean[];
  if (logic === 'removeItemsWithAlreadySeenKeyValues')
    isNew = await newKeys(history, all.map(keyOf), options.historySize);
  else if (logic === 'removeItemsUpToStoredDate')
    isNew = await aboveMark(
      history,
      'date',
      all.map((each, index) => timeOf(each, index, context.timezone)),
    );
  else isNew = await aboveMark(history, 'number', all.map(numberOf));
  const items = context.items.map(relink);
  return { outputs: [items.filter((_, index) => isNew[index]), items.filter((_, index) => !isNew[index])] };
}

async function newKeys(history: History, keys: string[], most = DEFAULT_HISTORY_SIZE): Promise<boolean[]> {
  const excess = (await history.size()) + keys.length - most;
  if (excess > 0 && excess > (await history.countOwn(keys))) {
    throw new NodeError(`The history and the input together have more than ${most} keys`, {
      description: 'Raise the option historySize, or clear the history.',
    });
  }
  return history.add(keys);
}

async function aboveMark(history: History, mark: string, values: number[]): Promise<boolean[]> {
  const before = await history.raise(
    mark,
    values.reduce((highest, value) => Math.max(highest, value), -Infinity),
  );
  return values.map((value) => value > (before ?? -Infinity));
}

function unusable(parameter: string, index: number, wanted: string): NodeError {
  return new NodeError(`"${parameter}" gives no ${wanted} for item ${index}`, { parameter });
}

/** Items without a value would all be taken for one, and dropped for good. */
function keyOf({ dedupeValue }: Parameters, index: number): string {
  if (dedupeValue === undefined || dedupeValue === null || dedupeValue === '')
    throw unusable('dedupeValue', index, 'value');
  return typeof dedupeValue === 'object' ? contentKey(dedupeValue as Json) : String(dedupeValue as string);
}

function numberOf({ incrementalDedupeValue: value }: Parameters, index: number): number {
  const number = typeof value === 'number' || (typeof value === 'string' && value.trim()) ? Number(value) : NaN;
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  throw unusable('incrementalDedupeValue', index, 'number below 2^53');
}

function timeOf({ dateDedupeValue = '' }: Parameters, index: number, zone: string): number {
  const time = DateTime.fromISO(dateDedupeValue.trim().replace(' ', 'T'), { zone });
  if (time.isValid) return time.toMillis();
  throw unusable('dateDedupeValue', index, 'ISO date');
}
