import type { Edge } from '@millrace/workflow';
import { fieldsMadeBy, makersOf, namesField } from '../fields.ts';
import type { Rule } from '../finding.ts';
import { MARKING, onlyAsks, operationOf } from '../roles.ts';
import { type Read, spell } from '../scripts/reads.ts';
import { givesRows } from '../scripts/statements.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

/** All that the receipt of a message has. */
const RECEIPTS = new Map([
  ['gmail', ['id', 'threadId', 'labelIds']],
  ['telegram', ['ok', 'result']],
  ['slack', ['ok', 'channel', 'message', 'message_timestamp', 'ts', 'warning', 'response_metadata']],
  [
    'emailSend',
    'accepted rejected pending ehlo envelope envelopeTime messageTime messageSize messageId response'.split(' '),
  ],
]);
/** Any reply may have these. */
const OF_ANY_REPLY = /^(?:\*|\d+|_?id|error|data|success|ok|results?|length|toJsonString|keys|isEmpty|isNotEmpty)$/;
/** That the source had one of these too is no sign that it is meant. */
const COMMON =
  /^(?:status|message|url|output|text|name|type|key|fields|properties|choices|candidates|content|response)$/;
const HEAD_FIELDS = ['body', 'headers', 'statusCode', 'statusMessage'];
/** Where a node names the field that it reads. */
const FIELD_PARAMETERS = new Map([
  ['splitOut', 'fieldToSplitOut'],
  ['itemLists', 'fieldToSplitOut'],
  ['html', 'dataPropertyName'],
  ['htmlExtract', 'dataPropertyName'],
  ['xml', 'dataPropertyName'],
]);

type FieldRead = Read & { parameter: string };

function fieldReads(suspect: Suspect): FieldRead[] {
  const reads = suspect.reads.filter(({ stage, path }) => stage === 'json' && path.length > 0);
  const parameter = suspect.parameters.mode === 'jsonToxml' ? undefined : FIELD_PARAMETERS.get(suspect.kind);
  const field = parameter && suspect.parameters.sourceData !== 'binary' && suspect.parameters[parameter];
  if (!parameter || typeof field !== 'string' || !/^[\w.]+$/.test(field)) return reads;
  return [...reads, { stage: 'json', path: field.split('.'), parameter }];
}

function replyOption(request: Suspect, name: string): unknown {
  return request.at(`options.response.response.${name}`) ?? request.at(`options.${name}`) ?? request.parameters[name];
}

/** The node before the effect that had the field, if there is a sign of one. */
function sourceOf(subject: Subject, effect: Suspect, field: string): Suspect | undefined {
  const makers = makersOf(subject, effect.name, field).map(({ from }) => subject.get(from));
  const declaring = makers.find((maker) => fieldsMadeBy(maker).includes(field));
  if (declaring || COMMON.test(field)) return declaring;
  const readsIt = effect.reads.some(({ node, path }) => node === undefined && path[0] === field);
  // One call to a service after another may well get the same field from both.
  return readsIt ? makers.find(({ kind }) => kind !== effect.kind) : undefined;
}

function losesField(subject: Subject, { from, output }: Edge, field: string): boolean {
  const effect = subject.get(from);
  if (output === effect.errorOutput || (effect.role !== 'message' && effect.role !== 'write')) return false;
  const marks = MARKING.test(operationOf(effect)) && effect.parameters.resource !== 'thread';
  const receipt = (effect.role === 'message' || marks) && RECEIPTS.get(effect.kind);
  if (receipt) return !receipt.includes(field);
  if (effect.kind === 'httpRequest') {
    if (onlyAsks(effect) && field !== 'body') return false;
    if (replyOption(effect, 'responseFormat') === 'file' || replyOption(effect, 'outputPropertyName') === field)
      return false;
    if (replyOption(effect, 'fullResponse') && HEAD_FIELDS.includes(field)) return false;
  } else if (effect.role === 'write' && givesRecord(effect, field)) return false;
  return sourceOf(subject, effect, field) !== undefined;
}

/** A write to a table mostly gives the record back. */
function givesRecord(effect: Suspect, field: string): boolean {
  if (operationOf(effect) === 'executeQuery') return givesRows(effect.parameters.query);
  if (effect.kind === 'mySql') return false;
  const { columns, dataMode, dataToSend } = effect.parameters;
  const mapsAll = effect.kind === 'googleSheets' && columns === undefined;
  return mapsAll || /autoMap/.test(JSON.stringify([columns, dataMode, dataToSend])) || namesField(effect, field);
}

export const replacedItem: Rule = {
  id: 'replaced-item',
  severity: 'warning',
  summary: 'A source field read from $json after a send or write has replaced the item',
  *check(suspect, subject) {
    for (const read of fieldReads(suspect)) {
      const field = read.path[0]!;
      if (read.node !== undefined || read.hasFallback || OF_ANY_REPLY.test(field)) continue;
      const makers = makersOf(subject, suspect.name, field);
      if (makers.length === 0 || !makers.every((edge) => losesField(subject, edge, field))) continue;
      const effect = subject.get(makers[0]!.from);
      const source = sourceOf(subject, effect, field)?.name ?? subject.feeding(effect.name)[0]?.from ?? 'Source';
      yield {
        parameter: read.parameter,
        message: `It reads ${spell(read)}, but "${effect.name}" has replaced the item with its reply`,
        mend: `Read ${spell({ ...read, node: source })}, or branch off before "${effect.name}".`,
      };
    }
  },
};

/** The field that a request's text is put under, when it is read as text. */
function textFieldOf(request: Suspect): string | undefined {
  if (request.kind !== 'httpRequest' || request.node.disabled) return undefined;
  if (!['text', 'string'].includes(replyOption(request, 'responseFormat') as string)) return undefined;
  const field = replyOption(request, 'outputPropertyName') ?? request.parameters.dataPropertyName ?? 'data';
  return typeof field === 'string' && field !== 'body' && !field.startsWith('=') ? field : undefined;
}

export const textResponseBody: Rule = {
  id: 'text-response-body',
  severity: 'error',
  summary: 'body read after a text response, whose content is under data',
  *check(suspect, subject) {
    for (const read of fieldReads(suspect)) {
      if (read.path[0] !== 'body' || read.hasFallback) continue;
      if (read.node !== undefined && !subject.graph.has(read.node)) continue;
      const makers =
        read.node === undefined ? makersOf(subject, suspect.name, 'body') : [{ from: read.node, output: 0 }];
      const fields = makers.map(({ from, output }) => output === 0 && textFieldOf(subject.get(from)));
      if (fields.length === 0 || !fields.every(Boolean)) continue;
      if (suspect.isCode && suspect.reads.some(({ path }) => path[0] === fields[0])) continue;
      yield {
        parameter: read.parameter,
        message: `It reads ${spell(read)}, but "${makers[0]!.from}" puts a text response under "${fields[0]}"`,
        mend: `Read ${spell({ ...read, path: [String(fields[0])] })}. Only a full JSON response has a body.`,
      };
    }
  },
};
