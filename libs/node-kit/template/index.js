// @ts-check
import {
  actOnItems,
  bearer,
  callApi,
  dataOf,
  defineCredential,
  field,
  requiredText,
  restNode,
  text,
  toText,
} from '@millrace/node-kit';

const account = defineCredential({
  name: 'myNodesApi',
  displayName: 'Contacts service',
  fields: {
    baseUrl: field.required('Address of the API'),
    token: field.secret('Token', { required: true }),
  },
  authenticate: ({ token }) => bearer(token),
});

/** Plain REST calls need only be declared. */
export const contacts = restNode({
  name: 'my-nodes.contacts',
  displayName: 'Contacts',
  description: 'Creates and reads contacts.',
  credential: account,
  baseUrl: ({ baseUrl }) => toText(baseUrl),
  operations: {
    create: {
      displayName: 'Create',
      method: 'POST',
      path: '/contacts',
      body: [requiredText('email', 'Email'), text('name', 'Name')],
    },
    get: { displayName: 'Get', method: 'GET', path: '/contacts/{id}', pathParameters: [requiredText('id', 'Id')] },
    getAll: {
      displayName: 'List',
      method: 'GET',
      path: '/contacts',
      items: 'data',
      paging: { next: 'next', parameter: 'cursor' },
    },
  },
});

/**
 * Any other action has a `run`. One that reaches outside also needs `traits: () => ({ effect: true })`.
 * @type {import('@millrace/node-kit').NodeType<{ name: string }>}
 */
export const greeting = {
  description: {
    name: 'my-nodes.greeting',
    displayName: 'Greeting',
    description: 'Adds a greeting to each item.',
    version: [1],
    properties: [requiredText('name', 'Who to greet', 'world')],
  },
  run: (context) =>
    actOnItems(context, async ({ item, parameters }) => ({
      json: { ...item.json, greeting: `Hello, ${parameters.name}` },
    })),
};

/** @type {(outside: import('@millrace/node-kit').Outside, after?: unknown) => Promise<import('@millrace/node-kit').TriggerEvent[]>} */
async function contactsAfter(outside, after) {
  const { baseUrl } = await dataOf(outside, account);
  /** @type {{ data: { id: string }[] }} */
  const { data } = await callApi(outside, {
    method: 'GET',
    url: `${baseUrl}/contacts`,
    query: { after },
    credentialType: account.name,
  });
  return data.map((json) => ({ key: String(json.id), item: { json } }));
}

/** @type {import('@millrace/node-kit').NodeType} */
export const newContact = {
  description: {
    name: 'my-nodes.newContact',
    displayName: 'New Contact',
    description: 'Starts an execution for each new contact.',
    group: 'Triggers',
    version: [1],
    properties: [],
  },
  credentials: [account],
  traits: () => ({ credentials: [account.name] }),
  trigger: {
    on: 'poll',
    next: (_parameters, after) => after + 60_000,
    async poll(context) {
      const events = await contactsAfter(context, context.position);
      await context.emit(
        events.map((event) => [event]),
        events.at(-1)?.key,
      );
    },
    sample: async (context) => (await contactsAfter(context)).slice(-1),
  },
};

export default [contacts, greeting, newContact];
