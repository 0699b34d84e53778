import type { PreparedNode } from '@millrace/node-kit';
import { roleOfQuery } from './scripts/statements.ts';

// Most types in the wild are not known here, so a role goes by n8n's conventions for naming types and operations.
// What fits none of them is `other`, of which no rule assumes anything.

export type Role =
  | 'trigger'
  /** Hands all its items on unchanged. */
  | 'pass'
  /** Hands some of its items on unchanged, or routes them. */
  | 'gate'
  /** Makes one item of each, and touches nothing outside. */
  | 'format'
  /** Sends to people, and gives a receipt. */
  | 'message'
  /** Changes something outside, and gives the reply. */
  | 'write'
  /** Reads records from outside, one item for each. */
  | 'list'
  /** Reads from outside what may be one record, several or none. */
  | 'lookup'
  | 'other';

const words = (text: string): Set<string> => new Set(text.split(' '));

const PASSES = words('noOp sort respondToWebhook executionData');
const GATES = words('if filter switch limit removeDuplicates');
const FORMATTERS = words('set markdown html dateTime renameKeys xml crypto');
const OLD_TRIGGERS = words('webhook cron interval start emailReadImap');
const MESSENGERS = words(
  'slack gmail emailSend telegram discord twilio whatsApp microsoftTeams microsoftOutlook mattermost googleChat ' +
    'mailgun mailjet mandrill awsSes pushover pushbullet gotify rocketchat matrix line vonage plivo messageBird',
);
const TABLES = words('googleSheets postgres airtable supabase notion');
const SENDING = /^(?:send(?!AndWait|ChatAction)|post$|reply$)/;
const WRITING = /^(?:create|insert|append|update|upsert|delete|add$|send(?!AndWait)|post$|upload$|push$|publish$)/;
const LISTING = /^(?:getAll|getMany|list)$/;
const SEARCHING = /^(?:search|lookup|find)$/;
/** These change a mail or a chat, and give the same receipt as a message. */
export const MARKING = /^(?:markAs|addLabels|removeLabels|sendChatAction)/;

/** The operation of a node that names none. */
const DEFAULT_OPERATIONS = new Map([
  ['googleSheets', 'read'],
  ['postgres', 'insert'],
  ['mySql', 'insert'],
  ['microsoftSql', 'insert'],
  ['supabase', 'create'],
]);

interface Described {
  kind: string;
  prepared: PreparedNode;
  parameters: Record<string, unknown>;
}

export function operationOf({ kind, parameters: { operation } }: Described): string {
  return typeof operation === 'string' ? operation : (DEFAULT_OPERATIONS.get(kind) ?? '');
}

export function roleOf(described: Described): Role {
  const { kind, prepared, parameters } = described;
  if (prepared.type?.trigger || kind.endsWith('Trigger') || OLD_TRIGGERS.has(kind)) return 'trigger';
  if (PASSES.has(kind) || (kind === 'wait' && !prepared.traits.takesRequest)) return 'pass';
  if (GATES.has(kind)) return 'gate';
  if (FORMATTERS.has(kind)) return 'format';
  if (kind === 'httpRequest') return roleOfRequest(parameters.method ?? parameters.requestMethod ?? 'GET');
  if (prepared.type && !prepared.traits.effect && prepared.problems.length === 0) return 'other';
  return kind.endsWith('Tool') || kind.includes('langchain') ? 'other' : roleOfApp(described);
}

function roleOfRequest(method: unknown): Role {
  return ['POST', 'PUT', 'PATCH', 'DELETE'].includes(method as string) ? 'write' : 'lookup';
}

function roleOfApp(described: Described): Role {
  const { kind, parameters } = described;
  const { resource = 'message', query, filtersUI, limit, where } = parameters;
  const operation = operationOf(described);
  if (MESSENGERS.has(kind)) {
    const isMessage = typeof resource === 'string' && /message|sms|mail/i.test(resource);
    if (isMessage && (operation === '' || operation === 'create' || SENDING.test(operation))) return 'message';
  }
  if (WRITING.test(operation) || MARKING.test(operation)) return 'write';
  if (operation === 'executeQuery') return roleOfQuery(query);
  if (operation === 'select') return limit === 1 || JSON.stringify(where ?? {}).includes('column') ? 'lookup' : 'list';
  if (kind === 'googleSheets' && operation === 'read') {
    if (Object.keys(described.prepared.node.parameters).length === 0) return 'other';
    return JSON.stringify(filtersUI ?? {}).includes('lookupColumn') ? 'lookup' : 'list';
  }
  if (kind === 'rssFeedRead' || LISTING.test(operation)) return limit === 1 ? 'lookup' : 'list';
  return SEARCHING.test(operation) ? 'lookup' : 'other';
}

/** A write that hands its item on, and not the reply. */
export function keepsItem(described: Described): boolean {
  return /^(?:redis (?:set|delete|push|publish)|ftp upload)$/.test(`${described.kind} ${operationOf(described)}`);
}

/** A write that gives one record for each item. */
export function givesRecordEach(described: Described): boolean {
  return TABLES.has(described.kind) && /^(?:append|insert|create|upsert)/.test(operationOf(described));
}

const ASKING =
  /(?<![a-z])(?:search|query|graphql|get|fetch|find|finder|lookup|enrich|scrap\w*|generate|render|predict\w*|model|completions?|embeddings?|analy[sz]e|token|login)(?![a-z])/i;

/** Its name, and for a request the path that it calls. */
export function wordsOf({ prepared, parameters: { url } }: Described): string {
  return `${prepared.node.name} ${typeof url === 'string' ? url.replace(/\?.*|\{\{.*?\}\}/gs, '') : ''}`;
}

/** Many a POST only asks, and is made for its reply. */
export function onlyAsks(request: Described): boolean {
  return request.kind === 'httpRequest' && ASKING.test(wordsOf(request));
}
