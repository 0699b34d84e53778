// What the Postgres and MySQL nodes have in common.

import {
  anyValue,
  choice,
  flag,
  type JsonObject,
  number,
  type Pieces,
  type Property,
  rows,
  selector,
  type Show,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { CONNECT_TIMEOUT_MS, onlySeconds } from './connection.ts';

const CONDITIONS = ['equal', '!=', 'LIKE', '>', '<', '>=', '<=', 'IS NULL', 'IS NOT NULL'] as const;

export interface SqlParameters {
  operation: 'insert' | 'executeQuery' | 'select' | 'update' | 'upsert' | 'deleteTable';
  query?: Pieces;
  schema?: string;
  table: string;
  deleteCommand?: 'truncate' | 'delete' | 'drop';
  restartSequences?: boolean;
  returnAll?: boolean;
  limit?: number;
  where?: { values?: { column: string; condition: (typeof CONDITIONS)[number]; value?: unknown }[] };
  combineConditions?: 'AND' | 'OR';
  sort?: { values?: { column: string; direction: 'ASC' | 'DESC' }[] };
  columns?: { mappingMode?: string; value?: JsonObject | null; matchingColumns?: string[] };
  dataMode?: 'autoMapInputData' | 'defineBelow';
  columnToMatchOn?: string;
  valueToMatchOn?: unknown;
  valuesToSend?: { values?: { column: string; value: unknown }[] };
  options: {
    queryBatching?: 'single' | 'independently' | 'transaction';
    queryReplacement?: Pieces;
    outputColumns?: string[];
    largeNumbersOutput?: 'text' | 'numbers';
    replaceEmptyStrings?: boolean;
    skipOnConflict?: boolean;
    cascade?: boolean;
    selectDistinct?: boolean;
    decimalNumbers?: boolean;
  };
}

export const WRITES = ['insert', 'update', 'upsert'];
export const ON_TABLES: Show = { operation: [...WRITES, 'select', 'deleteTable'] };

const column = (name = 'column', displayName = 'Column'): Property => ({
  ...text(name, displayName),
  pickList: 'columns',
});

export const operationProperties: Property[] = [
  selector('resource', 'Resource', { database: 'Database' }),
  selector('operation', 'Operation', {
    insert: 'Insert',
    executeQuery: 'Run a query',
    select: 'Select',
    update: 'Update',
    upsert: 'Insert or update',
    deleteTable: 'Delete',
  }),
  ...shownWhen({ operation: ['executeQuery'] }, [
    { ...text('query', 'Query'), evaluation: 'pieces', description: 'Expressions are bound as values.' },
  ]),
];

const filters: Property[] = [
  rows('where', 'Conditions', 'values', [
    column(),
    choice('condition', 'Operator', CONDITIONS),
    { ...anyValue('value', 'Value'), displayOptions: { hide: { condition: ['IS NULL', 'IS NOT NULL'] } } },
  ]),
  choice('combineConditions', 'Combine conditions', ['AND', 'OR']),
];

export const readProperties: Property[] = [
  selector(
    'deleteCommand',
    'Delete',
    { truncate: 'Every row', delete: 'Matching rows', drop: 'The table' },
    { operation: ['deleteTable'] },
  ),
  ...shownWhen({ deleteCommand: ['delete'] }, filters),
  ...shownWhen({ operation: ['select'] }, [
    flag('returnAll', 'Return every row'),
    ...shownWhen({ returnAll: [false] }, [number('limit', 'Limit', 50)]),
    ...filters,
    rows('sort', 'Sort', 'values', [column(), choice('direction', 'Direction', ['ASC', 'DESC'])]),
  ]),
];

/** How MySQL, and Postgres before version 2.2, say what to write. */
export const valueListProperties: Property[] = [
  selector(
    'dataMode',
    'Values',
    { autoMapInputData: "The item's fields", defineBelow: 'Listed here' },
    { operation: WRITES },
  ),
  ...shownWhen({ operation: ['update', 'upsert'] }, [
    column('columnToMatchOn', 'Column to match'),
    ...shownWhen({ dataMode: ['defineBelow'] }, [anyValue('valueToMatchOn', 'Value to match')]),
  ]),
  ...shownWhen({ dataMode: ['defineBelow'] }, [
    rows('valuesToSend', 'Values', 'values', [column(), anyValue('value', 'Value')]),
  ]),
];

export const sharedOptions: Property[] = [
  selector('queryBatching', 'Batching', {
    single: 'All items together',
    independently: 'Each item alone',
    transaction: 'All items or none',
  }),
  {
    ...text('queryReplacement', 'Query parameters'),
    evaluation: 'pieces',
    description: 'For `$1`, `$2`…, with commas between.',
  },
  { ...column('outputColumns', 'Output columns'), typeOptions: { multipleValues: true }, default: [] } as Property,
  {
    ...selector('largeNumbersOutput', 'Large numbers as', { text: 'Text', numbers: 'Numbers' }),
    description: 'One that a number cannot hold exactly stays text.',
  },
  flag('replaceEmptyStrings', 'Write empty text as NULL'),
  flag('skipOnConflict', 'Skip rows that exist'),
  onlySeconds('connectionTimeout', 'Connection timeout', CONNECT_TIMEOUT_MS / 1000),
];

/** A decimal as a number, when that has the same value. */
export function exactNumber(digits: string): string | number {
  const plain = digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits;
  return String(Number(plain)) === plain && Math.abs(Number(plain)) <= Number.MAX_SAFE_INTEGER ? Number(plain) : digits;
}
