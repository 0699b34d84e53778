import { onErrorOf } from '@millrace/workflow';
import type { Rule } from '../finding.ts';
import { onlyAsks, operationOf, wordsOf } from '../roles.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

// Order is often meant: save and then confirm, send and then mark as sent, one call of a protocol after another. So
// only notices count, which are messages, log entries and plain POSTs.

const LOG = /\b(?:log|logs|logging|audit)\b/i;
const TELLING = /send|notif|mail|sms|slack|discord|telegram|team|log|audit|alert|message|hook|crm|track|record/i;
const STEP_OF_A_PROTOCOL = /\b(?:step|upload|publish|create|start|initiate|trigger|activate|add)\b/i;

function isPost(suspect: Suspect): boolean {
  const { kind, method, name } = suspect;
  return kind === 'httpRequest' && method === 'POST' && !onlyAsks(suspect) && !STEP_OF_A_PROTOCOL.test(name);
}

/** A POST counts when it says that it tells something, or when two of them go to different services. */
function areNotices(first: Suspect, second: Suspect): boolean {
  const both = [first, second];
  if (!both.every(isNotice)) return false;
  const posts = both.filter(isPost);
  return (
    posts.every((post) => TELLING.test(wordsOf(post))) || (posts.length === 2 && serviceOf(first) !== serviceOf(second))
  );
}

function isNotice(suspect: Suspect): boolean {
  if (suspect.node.disabled) return false;
  const isLogEntry =
    suspect.role === 'write' && LOG.test(suspect.name) && /^(?:append|insert|create)$/.test(operationOf(suspect));
  return suspect.role === 'message' || isPost(suspect) || isLogEntry;
}

function serviceOf({ kind, parameters: { url } }: Suspect): string {
  return kind === 'httpRequest' ? String(url).replace(/^=?(?:https?:\/\/)?([^/]*).*/s, '$1') : kind;
}

function fieldsReadBy({ reads }: Suspect): string[] {
  return reads.flatMap(({ stage, path }) => (stage === 'json' ? (path.at(-1) ?? []) : []));
}

/** A gate before the first effect that tests a field which only that effect needs. */
function gateFor(subject: Subject, first: Suspect, second: Suspect): Suspect | undefined {
  const edges = subject.feeding(first.name);
  const gate = edges.length === 1 ? subject.get(edges[0]!.from) : undefined;
  if (gate?.kind !== 'if' && gate?.kind !== 'filter') return undefined;
  const tested = fieldsReadBy(gate);
  const isOwn =
    tested.length > 0 &&
    tested.every((field) => fieldsReadBy(first).includes(field) && !fieldsReadBy(second).includes(field));
  return isOwn ? gate : undefined;
}

export const chainedEffects: Rule = {
  id: 'chained-effects',
  severity: 'warning',
  summary: 'Independent effects in a chain, so that one failure or gate blocks the rest',
  *check(second, subject) {
    const edges = subject.feeding(second.name);
    if (!isNotice(second) || edges.length !== 1) return;
    const way = subject.wayTo(edges[0]!);
    const at = way.findIndex(({ from }) => !['if', 'filter', 'noOp', 'set'].includes(subject.get(from).kind));
    const first = at === -1 ? undefined : subject.get(way[at]!.from);
    if (!first || first === second || !areNotices(first, second) || way[at]!.output !== 0) return;

    const chain = [
      ...way
        .slice(0, at)
        .map(({ from }) => subject.get(from))
        .reverse(),
      second,
    ];
    const replacer = chain.findIndex(({ kind, parameters }) => kind === 'set' && !parameters.includeOtherFields);
    const usesReply = ({ reads }: Suspect, place: number): boolean =>
      reads.some(({ node }) => node === first.name || (node === undefined && (replacer === -1 || place <= replacer)));
    if (chain.some(usesReply)) return;
    if (first.role === 'message' && first.kind === second.kind && isSameRecipient(first, second)) return;

    const mend = `Connect both to the node before "${first.name}", each on a branch of its own, and let them continue on error.`;
    const gate = gateFor(subject, first, second);
    if (gate) {
      yield {
        message: `It needs nothing from "${first.name}", yet is skipped whenever "${gate.name}" skips that`,
        mend,
      };
    } else if (
      onErrorOf(first.node) !== 'continueRegularOutput' &&
      !subject.targets(first.name, 1).includes(second.name)
    ) {
      yield { message: `It needs nothing from "${first.name}", yet does not run when that fails`, mend };
    }
  },
};

/** Messages to one recipient are meant to arrive in order. */
function isSameRecipient(...both: Suspect[]): boolean {
  const [one, other] = both.map(({ parameters: { chatId, channelId, channel, user, sendTo, toEmail, to } }) =>
    JSON.stringify([chatId, channelId, channel, user, sendTo, toEmail, to]).replace(
      /\$json|\$\(.*?\)\.(?:item|first\(\))\.json|\s/g,
      '',
    ),
  );
  return one === other;
}
