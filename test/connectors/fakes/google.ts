// Google's token endpoint, Sheets v4, Drive v3 and Gmail v1, as far as the nodes use them. Lists give two entries a page.

import { generateKeyPairSync } from 'node:crypto';
import { jwtVerify } from 'jose';
import { simpleParser } from 'mailparser';
import { Answer, type Call, startFake } from './server.ts';

const PAGE = 2;
const LABELS = ['INBOX', 'UNREAD', 'SENT', 'DRAFT']
  .map((id) => ({ id, name: id }))
  .concat({ id: 'Label_1', name: 'Invoices' });

export const refusal = (code: number, message: string, headers = {}) =>
  new Answer(code, { error: { code, message } }, headers);

/** What becomes of a text that is taken as typed. */
function entered(value: unknown) {
  if (typeof value !== 'string') return value;
  if (value.startsWith("'")) return value.slice(1);
  if (/^[+-]?\d+(\.\d+)?$/.test(value)) return Number(value);
  return /^[=+@-]/.test(value) ? { formula: value } : value;
}

export async function startGoogle(title = "Ada's list") {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const state = { rows: [] as unknown[][], columnCount: 3, messages: [], assertions: [] };

  async function token({ body }: Call) {
    if (body.assertion) state.assertions.push((await jwtVerify(body.assertion, publicKey)).payload);
    else if (body.client_secret !== 'client-secret') throw new Answer(401, { error: 'invalid_client' });
    return { access_token: 'google-token', refresh_token: 'refresh', expires_in: 3599 };
  }

  function put(row: number, column: number, values: unknown[], option: string) {
    if (column + values.length > state.columnCount) throw refusal(400, 'Range exceeds grid limits');
    while (state.rows.length <= row) state.rows.push([]);
    for (const [at, value] of values.entries())
      if (value !== null) state.rows[row][column + at] = option === 'RAW' ? value : entered(value);
  }

  function sheets({ path, query, body }: Call) {
    const [, id, rest] = /^\/v4\/spreadsheets\/(\w+)(.*)$/.exec(path)!;
    if (id !== 'doc') throw refusal(404, 'Requested entity was not found.');
    if (rest === '')
      return {
        sheets: [{ properties: { sheetId: 0, title, gridProperties: { columnCount: state.columnCount } } }],
      };
    if (rest === ':batchUpdate') return { grown: (state.columnCount += body.requests[0].appendDimension.length) };
    if (rest === '/values:batchUpdate') {
      for (const { range, values } of body.data) {
        const [, letter, row] = /!([A-Z])(\d+)$/.exec(range)!;
        put(Number(row) - 1, letter.codePointAt(0) - 65, values[0], body.valueInputOption);
      }
      return {};
    }
    if (!rest.startsWith(`/values/'${title.replaceAll("'", "''")}'`)) throw refusal(400, 'Unable to parse range');
    if (rest.endsWith(':append')) {
      for (const values of body.values) put(state.rows.length, 0, values, query.get('valueInputOption'));
      return {};
    }
    const [, from = 1, to = Infinity] = /!(\d+):(\d+)/.exec(rest) ?? [];
    const values = state.rows
      .slice(from - 1, Number(to))
      .map((row) =>
        Array.from(row.slice(0, row.findLastIndex((cell) => (cell ?? '') !== '') + 1), (cell) => cell ?? ''),
      );
    return values.length > 0 ? { values } : {};
  }

  function addMessage(text: string, labelIds: string[], threadId?: string) {
    const id = `m${state.messages.length + 1}`;
    state.messages.push({ id, threadId: threadId ?? `t-${id}`, labelIds, text, at: Date.now() });
    return { id, threadId: threadId ?? `t-${id}`, labelIds };
  }

  function search({ query }: Call) {
    const q = query.get('q') ?? '';
    const has = (message, label) => message.labelIds.includes(label);
    const found = state.messages
      .toReversed()
      .filter(
        (message) =>
          message.at >= Number(/after:(\d+)/.exec(q)?.[1] ?? 0) * 1000 &&
          query.getAll('labelIds').every((label) => has(message, label)) &&
          (!q.includes('is:unread') || has(message, 'UNREAD')) &&
          !(q.includes('-in:sent') && has(message, 'SENT')),
      );
    const start = Number(query.get('pageToken'));
    const messages = found.slice(start, start + PAGE).map(({ id, threadId }) => ({ id, threadId }));
    return {
      ...(messages.length > 0 && { messages }),
      ...(start + PAGE < found.length && { nextPageToken: String(start + PAGE) }),
    };
  }

  async function gmail(call: Call) {
    const { body, query } = call;
    const [kind, id, action] = call.path.replace('/gmail/v1/users/me/', '').split('/');
    const decoded = ({ raw }) => String(Buffer.from(raw, 'base64url'));
    if (kind === 'profile') return { emailAddress: 'me@example.com' };
    if (kind === 'labels') return { labels: LABELS };
    if (kind === 'drafts')
      return { id: 'r1', message: addMessage(decoded(body.message), ['DRAFT'], body.message.threadId) };
    if (id === 'send') return addMessage(decoded(body), ['SENT'], body.threadId);
    if (!id) return search(call);
    const message = state.messages.find((each) => each.id === id);
    if (!message) throw refusal(404, 'Requested entity was not found.');
    message.labelIds = [...message.labelIds, ...(body.addLabelIds ?? [])].filter(
      (label) => !body.removeLabelIds?.includes(label),
    );
    const { text, at: _at, ...head } = message;
    if (action === 'modify') return head;
    if (query.get('format') === 'raw') return { ...head, raw: Buffer.from(text).toString('base64url') };
    const headers = (await simpleParser(text)).headerLines.map(
      ({ line }) => /^(?<name>.*?): (?<value>.*)/s.exec(line).groups,
    );
    return { ...head, snippet: 'Hello', payload: { mimeType: 'text/plain', headers } };
  }

  const fake = await startFake((call) => {
    if (call.path === '/token') return token(call);
    if (call.headers.authorization !== 'Bearer google-token')
      throw refusal(401, 'Request had invalid authentication credentials.');
    if (call.path === '/drive/v3/files') return { files: [{ id: 'doc', name: 'Contacts' }] };
    return call.path.startsWith('/gmail') ? gmail(call) : sheets(call);
  });
  const addresses = { baseUrl: fake.url, accessTokenUrl: `${fake.url}/token` };
  return {
    ...fake,
    state,
    addMessage,
    /** Its access token has expired. */
    oauth2: {
      ...addresses,
      clientId: 'client',
      clientSecret: 'client-secret',
      oauthTokenData: { access_token: 'old', refresh_token: 'refresh' },
    },
    serviceAccount: {
      ...addresses,
      email: 'robot@example.com',
      privateKey: String(privateKey.export({ type: 'pkcs8', format: 'pem' })).replaceAll('\n', '\\n'),
    },
  };
}
