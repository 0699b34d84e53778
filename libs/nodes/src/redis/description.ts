import {
  anyValue,
  choice,
  collection,
  flag,
  type NodeDescription,
  number,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

export type KeyType = 'automatic' | 'string' | 'hash' | 'list' | 'sets';

export interface Parameters {
  operation: 'info' | 'get' | 'set' | 'delete' | 'incr' | 'keys' | 'llen' | 'push' | 'pop' | 'publish';
  key: string;
  keyType: KeyType;
  value: unknown;
  valueIsJSON?: boolean;
  expire?: boolean;
  ttl?: number;
  propertyName: string;
  keyPattern: string;
  getValues: boolean;
  list: string;
  tail: boolean;
  channel: string;
  messageData: string;
  options?: { dotNotation?: boolean };
}

const on = (...operation: Parameters['operation'][]): { operation: string[] } => ({ operation });

export const description: NodeDescription = {
  name: 'n8n-nodes-base.redis',
  displayName: 'Redis',
  description: 'Reads and writes keys and lists, and publishes messages.',
  version: [1],
  properties: [
    selector('operation', 'Operation', {
      info: 'Describe the server',
      get: 'Get',
      set: 'Set',
      delete: 'Delete',
      incr: 'Increment',
      keys: 'Find keys',
      llen: 'Length of a list',
      push: 'Push to a list',
      pop: 'Pop from a list',
      publish: 'Publish',
    }),
    ...shownWhen(on('get', 'set', 'delete', 'incr'), [requiredText('key', 'Key')]),
    ...shownWhen(on('set'), [anyValue('value', 'Value')]),
    choice('keyType', 'Type', ['automatic', 'string', 'hash', 'list', 'sets'], on('get', 'set')),
    ...shownWhen({ keyType: ['hash'] }, [flag('valueIsJSON', 'The value is JSON', true)]),
    ...shownWhen(on('set', 'incr'), [flag('expire', 'Expire')]),
    ...shownWhen({ expire: [true] }, [number('ttl', 'After seconds', 60)]),
    ...shownWhen(on('keys'), [requiredText('keyPattern', 'Pattern'), flag('getValues', 'With their values', true)]),
    ...shownWhen(on('push', 'pop', 'llen'), [requiredText('list', 'List')]),
    ...shownWhen(on('publish'), [requiredText('channel', 'Channel')]),
    ...shownWhen(on('push', 'publish'), [text('messageData', 'Data')]),
    ...shownWhen(on('push', 'pop'), [flag('tail', 'At the end of the list')]),
    ...shownWhen(on('get', 'pop'), [
      requiredText('propertyName', 'Output field', 'propertyName'),
      collection('options', 'Options', [flag('dotNotation', 'Dots mean nesting', true)]),
    ]),
  ],
};
