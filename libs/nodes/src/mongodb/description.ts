import {
  collection,
  flag,
  type NodeDescription,
  number,
  type Property,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import type { FieldOptions } from './documents.ts';

const UPDATES = ['update', 'findOneAndUpdate', 'findOneAndReplace'] as const;

export interface Parameters {
  operation: 'find' | 'aggregate' | 'delete' | 'insert' | (typeof UPDATES)[number];
  collection: string;
  query?: unknown;
  fields?: string;
  updateKey?: string;
  upsert?: boolean;
  options?: FieldOptions & { limit?: number; skip?: number; sort?: unknown; projection?: unknown };
}

const json = (name: string, displayName: string): Property => ({ name, displayName, type: 'json', default: '{}' });

export const description: NodeDescription = {
  name: 'n8n-nodes-base.mongoDb',
  displayName: 'MongoDB',
  description: 'Finds, writes and deletes documents.',
  version: [1, 1.1, 1.2],
  properties: [
    selector('resource', 'Resource', { document: 'Document' }),
    selector('operation', 'Operation', {
      find: 'Find',
      aggregate: 'Aggregate',
      insert: 'Insert',
      update: 'Update',
      findOneAndUpdate: 'Find and update',
      findOneAndReplace: 'Find and replace',
      delete: 'Delete',
    }),
    { ...requiredText('collection', 'Collection'), pickList: 'collection' },
    ...shownWhen({ operation: ['find', 'aggregate', 'delete'] }, [json('query', 'Query')]),
    ...shownWhen({ operation: [...UPDATES] }, [
      requiredText('updateKey', 'Field to match', 'id'),
      flag('upsert', 'Insert when none matches'),
    ]),
    ...shownWhen({ operation: ['insert', ...UPDATES] }, [
      { ...text('fields', 'Fields'), description: 'With commas between. Default: all.' },
      collection('options', 'Options', [
        text('dateFields', 'Date fields'),
        flag('useDotNotation', 'Dots mean nesting'),
      ]),
    ]),
    ...shownWhen({ operation: ['find'] }, [
      collection('options', 'Options', [
        number('limit', 'Limit'),
        number('skip', 'Skip'),
        json('sort', 'Sort'),
        json('projection', 'Projection'),
      ]),
    ]),
  ],
};
