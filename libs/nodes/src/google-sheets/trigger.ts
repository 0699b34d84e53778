import { hash } from 'node:crypto';
import {
  collection,
  type NodeType,
  type Outside,
  type SampleContext,
  selector,
  shownWhen,
  text,
  type TriggerEvent,
  withoutExpressions,
} from '@millrace/node-kit';
import { credentialTypeOf, Google } from '../google/api.ts';
import { serviceAccountCredential, SHEETS_SCOPE, sheetsTriggerCredential } from '../google/credentials.ts';
import { nextPoll, type PollParameters, pollProblems, pollTimes } from '../schedules/polling.ts';
import { pickListsFor } from './pick-lists.ts';
import { Sheet, type SheetParameters, sheetProperties } from './sheet.ts';
import {
  columnReader,
  isEmpty,
  type Location,
  locationOption,
  readTable,
  recordOf,
  renderings,
  type Row,
  type Table,
} from './table.ts';

const DIGEST_LENGTH = 8;

interface Parameters extends SheetParameters, PollParameters {
  event: 'anyUpdate' | 'rowAdded' | 'rowUpdate';
  options: {
    columnsToWatch?: string[];
    dataLocationOnSheet?: { values?: Location };
    valueRender?: string;
    dateTimeRenderOption?: string;
  };
}

/** `digests` has one for each row, unless only the count matters. `turn` grows with each change, and tells events apart. */
type Position = { turn: number; count: number; digests: string };

function googleOf(outside: Outside, { authentication }: SheetParameters): Google {
  return new Google(outside, credentialTypeOf(authentication, sheetsTriggerCredential), SHEETS_SCOPE);
}

async function tableOf(context: SampleContext<Parameters>): Promise<Table> {
  const { parameters } = context;
  const { dataLocationOnSheet, valueRender: valueRenderOption, dateTimeRenderOption } = parameters.options;
  const sheet = await Sheet.open(googleOf(context, parameters), parameters);
  return readTable(sheet, dataLocationOnSheet?.values, { valueRenderOption, dateTimeRenderOption });
}

function eventOf(table: Table, row: Row, key: string, isAdded: boolean, { event }: Parameters): TriggerEvent {
  const change = event === 'anyUpdate' && { change_type: isAdded ? 'added' : 'updated' };
  return {
    key,
    item: { json: { ...(event !== 'rowAdded' && { row_number: row.number }), ...change, ...recordOf(table, row) } },
  };
}

function digestsOf(table: Table, { event, options }: Parameters): string[] {
  if (event === 'rowAdded') return [];
  const watched = (options.columnsToWatch ?? []).flat().map((name) => columnReader(table, name));
  return table.rows.map((row) => {
    const cells = watched.length > 0 ? watched.map((read) => read(row)) : row.cells;
    return hash('sha256', JSON.stringify(cells), 'base64url').slice(0, DIGEST_LENGTH);
  });
}

export const googleSheetsTrigger: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.googleSheetsTrigger',
    displayName: 'Google Sheets Trigger',
    description: 'Starts an execution with the rows that were added or changed since the last poll.',
    version: [1],
    properties: withoutExpressions([
      selector('authentication', 'Authentication', { triggerOAuth2: 'OAuth2', serviceAccount: 'Service account' }),
      pollTimes,
      ...sheetProperties,
      selector('event', 'When a row is', { anyUpdate: 'Added or changed', rowAdded: 'Added', rowUpdate: 'Changed' }),
      selector('includeInOutput', 'Output', { new: 'The row as it is now' }, { event: ['anyUpdate', 'rowUpdate'] }),
      collection('options', 'Options', [
        ...shownWhen({ '/event': ['anyUpdate', 'rowUpdate'] }, [
          {
            ...text('columnsToWatch', 'Columns to watch'),
            pickList: 'columns',
            typeOptions: { multipleValues: true },
            default: [],
          },
        ]),
        locationOption,
        ...renderings('valueRender', 'dateTimeRenderOption'),
      ]),
    ]),
  },
  credentials: [sheetsTriggerCredential, serviceAccountCredential],
  traits: (parameters) => ({
    credentials: [credentialTypeOf(parameters.authentication, sheetsTriggerCredential)],
    problems: pollProblems(parameters),
  }),
  pickLists: pickListsFor(googleOf),
  trigger: {
    on: 'poll',
    next: nextPoll,
    async poll(context) {
      const { parameters, since } = context;
      const table = await tableOf(context);
      const digests = digestsOf(table, parameters);
      const now = { count: table.rows.length, digests: digests.join('') };
      const before = context.position as Position | undefined;
      if (!before) return context.emit([], { turn: 0, ...now });
      if (before.count === now.count && before.digests === now.digests) return;
      const events = table.rows.flatMap((row, at) => {
        const isAdded = at >= before.count;
        const isChanged = digests.length > 0 && !before.digests.startsWith(digests[at]!, at * DIGEST_LENGTH);
        const isWanted = isAdded ? parameters.event !== 'rowUpdate' && !isEmpty(row) : isChanged;
        return isWanted
          ? [eventOf(table, row, [since, before.turn, row.number, digests[at]].join(), isAdded, parameters)]
          : [];
      });
      await context.emit([events], { turn: before.turn + 1, ...now });
    },
    async sample(context) {
      const table = await tableOf(context);
      return table.rows.slice(-1).map((row) => eventOf(table, row, '', true, context.parameters));
    },
  },
};
