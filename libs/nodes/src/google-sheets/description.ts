import {
  anyValue,
  choice,
  collection,
  flag,
  type JsonObject,
  type NodeDescription,
  requestOptions,
  rows,
  section,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { authentication } from '../google/api.ts';
import { type SheetParameters, sheetProperties } from './sheet.ts';
import { type Location, locationOption, renderings, rowNumbers } from './table.ts';

export interface Parameters extends SheetParameters {
  operation: 'read' | 'append' | 'update' | 'appendOrUpdate';
  filtersUI: { values?: { lookupColumn: string; lookupValue: unknown }[] };
  combineFilters: 'AND' | 'OR';
  columns: { mappingMode?: string; value?: JsonObject | null; matchingColumns?: string[]; schema?: { id: string }[] };
  options: {
    returnFirstMatch?: boolean;
    returnAllMatches?: string;
    dataLocationOnSheet?: { values?: Location };
    outputFormatting?: { values?: { general: string; date: string } };
    cellFormat?: string;
    handlingExtraData?: 'insertInNewColumn' | 'ignoreIt' | 'error';
    locationDefine?: { values?: Location };
  };
}

const from = (gte: number): { _cnd: { gte: number } }[] => [{ _cnd: { gte } }];
const below = (lt: number): { _cnd: { lt: number } }[] => [{ _cnd: { lt } }];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.googleSheets',
  displayName: 'Google Sheets',
  description: 'Reads, appends and updates the rows of a sheet.',
  version: [4, 4.1, 4.2, 4.3, 4.4, 4.5, 4.6, 4.7],
  properties: [
    authentication,
    selector('resource', 'Resource', { sheet: 'Sheet' }),
    selector('operation', 'Operation', {
      read: 'Get rows',
      append: 'Append',
      update: 'Update',
      appendOrUpdate: 'Append or update',
    }),
    ...sheetProperties,
    ...shownWhen({ operation: ['read'] }, [
      rows('filtersUI', 'Filters', 'values', [
        { ...text('lookupColumn', 'Column'), pickList: 'columns' },
        anyValue('lookupValue', 'Value'),
      ]),
      choice('combineFilters', 'Combine filters', ['AND', 'OR'], { '@version': from(4.3) }),
      choice('combineFilters', 'Combine filters', ['OR', 'AND'], { '@version': below(4.3) }),
      collection('options', 'Options', [
        ...shownWhen({ '@version': from(4.5) }, [flag('returnFirstMatch', 'Only the first match')]),
        choice(
          'returnAllMatches',
          'Matches',
          { returnFirstMatch: 'The first', returnAllMatches: 'All' },
          { '@version': below(4.5) },
        ),
        locationOption,
        section('outputFormatting', 'Formatting', 'values', renderings('general', 'date')),
      ]),
    ]),
    ...shownWhen({ operation: ['append', 'update', 'appendOrUpdate'] }, [
      {
        name: 'columns',
        displayName: 'Columns',
        type: 'resourceMapper',
        default: { mappingMode: 'defineBelow', value: null },
        pickList: 'columns',
      },
      collection('options', 'Options', [
        choice('cellFormat', 'Read values', { USER_ENTERED: 'As if typed', RAW: 'As they are' }),
        choice('handlingExtraData', 'Fields without a column', {
          insertInNewColumn: 'Add a column',
          ignoreIt: 'Leave out',
          error: 'Fail',
        }),
        section('locationDefine', 'Where the data is', 'values', rowNumbers),
        { ...flag('useAppend', 'Use the append call'), description: 'It is used either way.' },
      ]),
    ]),
    requestOptions,
  ],
};
