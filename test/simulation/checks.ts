import { consequencesOf, executionOf, recordId, toBytes } from '@millrace/journal';
import { familyOf, requestOf, resultOf, scrub, triggeredOf } from './results.ts';
import type { History, Journal } from './run.ts';
import type { Scenario } from './scenario.ts';
import { ROOT } from './workflows.ts';

// Each check yields what it finds wrong. The numbers are those of the promises in docs/architecture.md.

type Check = (history: History, calm: History, scenario: Scenario) => Generator<string>;

const wasStopped = (history: History, execution: string): boolean =>
  history.stoppedAt.keys().some((journal) => executionOf(journal) === execution);

function* acknowledgedIsStored({ answers, resumes, journals }: History) {
  for (const { execution, event, mark, status } of answers) {
    const journal = journals.find(({ row }) => row.id === execution);
    if (!journal || requestOf(journal).body.event !== event.number)
      yield `Promise 1: ${mark} got ${status}, and has no execution`;
  }
  const parts = resumes.length > 0 ? JSON.stringify(journals.map(({ entries }) => entries)) : '';
  for (const { mark } of resumes)
    if (!parts.includes(`"${mark}"`)) yield `Promise 1: ${mark} got 200, and resumed nothing`;
}

function* sameAsWithoutFaults(history: History, calm: History) {
  for (const journal of triggeredOf(history)) {
    const { id } = journal.row;
    const twin = triggeredOf(calm).find((each) => requestOf(each).body.event === requestOf(journal).body.event)!;
    const [actual, expected] = [resultOf(history, id), resultOf(calm, twin.row.id)];
    const extra = actual.find((line) => !expected.includes(line) && !line.endsWith('status canceled'));
    const missing = expected.find((line, index) => line !== actual[index]);
    if (extra) yield `Promise 2: only with faults, ${id} has: ${extra.slice(0, 300)}`;
    else if (wasStopped(history, id)) continue;
    else if (missing) yield `Promise 2: with faults, ${id} lacks: ${missing.slice(0, 300)}`;
    else if (actual.length !== expected.length) yield `Promise 2: with faults, ${id} has something twice`;
  }
  for (const { event, execution, mark, status, body } of history.answers) {
    const expected = calm.answers.find((answer) => answer.event.number === event.number)!;
    if (!wasStopped(history, execution!) && (status !== expected.status || scrub(body) !== scrub(expected.body)))
      yield `Promise 2: ${mark} got ${status} ${body}, not ${expected.status} ${expected.body}`;
  }
}

/** A step that was in hand when its record won, or when its stop was stored, may still make its effect. */
function* effectsOnce(history: History, calm: History) {
  const { calls, committedAt, stoppedAt } = history;
  for (const call of calls) {
    const { journal, step, deliveredAt, url, key, body } = call;
    if (deliveredAt > (committedAt.get(step) ?? Infinity)) yield `Promise 3: ${step} called ${url} after its commit`;
    if (deliveredAt > (stoppedAt.get(journal) ?? Infinity)) yield `${step} called ${url} after its stop`;
    const first = calls.find((other) => other.key === key)!;
    if (first.url !== url || first.body !== body || first.journal !== journal)
      yield `Promise 3: one idempotency key was sent to ${first.url} and ${url}`;
    if (history === calm && first !== call && !url.includes('/flaky'))
      yield `Promise 3: ${url} was called twice without any fault`;
  }
}

function* stepsFollowWinners({ steps, journals }: History) {
  for (const { journal, seq, previous } of steps) {
    const winner = journals.find(({ row }) => row.id === journal)?.records[seq - 1];
    if (previous && !toBytes(previous).equals(toBytes(winner)))
      yield `Promise 3: ${recordId(journal, seq)} was given inputs that are not the committed ones`;
  }
}

function* oneExecutionEach(history: History, _calm: History, { events }: Scenario) {
  const triggered = triggeredOf(history);
  const causes = triggered
    .map(requestOf)
    .map(({ headers, body }) => events[body.event]!.idempotencyKey ?? headers.mark);
  for (const [index, cause] of causes.entries())
    if (causes.indexOf(cause) !== index) yield `Promise 4: ${cause} has two executions`;
  const caused = new Set(triggered.flatMap(({ row }) => familyOf(history, row.id)));
  for (const journal of history.journals) {
    const { id, unlisted = false } = journal.row;
    if (!caused.has(journal) || unlisted !== (id !== executionOf(id))) yield `Promise 4: ${id} is a stray`;
  }
}

function* versionIsKept({ answers, versions, journals, calls }: History) {
  for (const { row } of journals.filter((journal) => journal.row.mode === 'webhook')) {
    const version = versions.findIndex(({ snapshot }) => snapshot === row.snapshot);
    const own = calls.filter(({ journal, url }) => journal === row.id && url.includes(`/${ROOT}/`));
    if (own.some((call) => call.version !== String(version))) yield `Promise 5: ${row.id} changed its version`;
    const { mark } = requestOf(journals.find((journal) => journal.row === row)!).headers;
    const sentAt = answers.find((answer) => answer.mark === mark)?.sentAt ?? 0;
    if (sentAt > (versions[version + 1]?.at ?? Infinity)) yield `Promise 5: ${row.id} began on an old version`;
  }
}

function* rowsShowTheEnd({ journals }: History) {
  for (const { row, records } of journals) {
    const last = records.at(-1)!;
    if (records.some(({ seq, next }, index) => seq !== index || (next.kind === 'end') !== (seq === last.seq)))
      yield `Promise 7: the journal ${row.id} has a gap, or not exactly one end`;
    else if (consequencesOf(last).status!.status !== row.status) yield `Promise 7: ${row.id} shows ${row.status}`;
  }
}

function* dataIsIntact(history: History, _calm: History, { events }: Scenario) {
  for (const journal of triggeredOf(history)) {
    // An integer that a number cannot hold travels on as text.
    const sent = events[requestOf(journal).body.event]!.body.replace(/\d{20,}/, '"$&"');
    const echoes = history.calls.filter((call) => call.journal === journal.row.id && call.url.includes('/echo'));
    if (journal.row.status === 'success' && echoes.length === 0) yield `Promise 8: ${journal.row.id} sent nothing on`;
    for (const { body } of echoes) if (body !== sent) yield `Promise 8: ${sent} left as ${body}`;
  }
}

/** An event has arrived before another when it was answered before the other was first sent. */
function* keysKeepOrder(history: History, _calm: History, { events }: Scenario) {
  const { calls, committedAt, answers } = history;
  const spanOf = (journal: Journal) => {
    const { row, records } = journal;
    const firstCommit = records[1]?.madeBy === 'step' ? committedAt.get(recordId(row.id, 1))! : Infinity;
    const firstCall = calls.find((call) => call.journal === row.id && !wasStopped(history, row.id));
    return {
      id: row.id,
      key: records[0]!.origin.key,
      from: Math.min(firstCommit, firstCall?.at ?? Infinity),
      to: committedAt.get(recordId(row.id, records.length - 1))!,
      sentAt: events[requestOf(journal).body.event]!.sentAt[0]!,
      answeredAt: answers.find(({ execution }) => execution === row.id)?.at ?? Infinity,
    };
  };
  const spans = triggeredOf(history).map(spanOf);
  for (const one of spans) {
    for (const other of spans.filter((span) => span !== one && span.key && span.key === one.key)) {
      if (one.from <= other.from && other.from < one.to) yield `${other.id} ran while ${one.id} held their key`;
      if (one.answeredAt < other.sentAt && other.from < one.to) yield `${other.id} passed ${one.id}, which has its key`;
    }
  }
}

const CHECKS: Check[] = [
  acknowledgedIsStored,
  sameAsWithoutFaults,
  effectsOnce,
  stepsFollowWinners,
  oneExecutionEach,
  versionIsKept,
  rowsShowTheEnd,
  dataIsIntact,
  keysKeepOrder,
];

export function problemsOf(history: History, calm: History, scenario: Scenario): string[] {
  return [...history.problems, ...CHECKS.flatMap((check) => [...check(history, calm, scenario)])];
}
