// @ts-check
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runAction, runTrigger } from '@millrace/node-kit/testing';
import { contacts, greeting, newContact } from './index.js';

const credentials = { myNodesApi: { baseUrl: 'https://api.example.com', token: 'secret' } };

test('each item is greeted', async () => {
  const [item] = await runAction(greeting, { parameters: { name: '={{ $json.name }}' }, items: [{ name: 'Ada' }] });
  assert.equal(item.json.greeting, 'Hello, Ada');
});

test('a contact is created with the token', async () => {
  const [item] = await runAction(contacts, {
    credentials,
    parameters: { email: 'ada@example.com' },
    respond({ url, headers, body }) {
      assert.equal(url, 'https://api.example.com/contacts');
      assert.equal(headers?.authorization, 'Bearer secret');
      return { json: { id: '1', ...JSON.parse(String(body)) } };
    },
  });
  assert.deepEqual(item.json, { id: '1', email: 'ada@example.com', name: '' });
});

test('a poll goes on after the last contact that it saw', async () => {
  const { executions, position } = await runTrigger(newContact, {
    credentials,
    position: '1',
    respond: ({ url }) => ({ json: { data: url.endsWith('?after=1') ? [{ id: '2' }] : [] } }),
  });
  assert.deepEqual(executions, [[{ json: { id: '2' } }]]);
  assert.equal(position, '2');
});
