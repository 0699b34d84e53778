import type { Change } from '@millrace/journal';
import { isObject, type Json, type JsonObject } from '@millrace/workflow';
import type { Run, Transcript } from '../transcript.ts';
import { digestOf, digestOfResult } from './digests.ts';
import { keyOf, type Place } from './recording.ts';
import type { Call, Understudy } from './understudy.ts';

export interface Play {
  transcript: Transcript;
  understudy: Understudy;
}

const MOST_CHANGES = 10;
/** Characters of JSON. */
const LARGEST_VALUE = 1000;
const MOST_NAMES = 5;

const same = (a: unknown, b: unknown): boolean => digestOf(a) === digestOf(b);
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function shortened(value: Json | undefined): Json | undefined {
  const text = JSON.stringify(value ?? null);
  return text.length > LARGEST_VALUE ? `${text.slice(0, LARGEST_VALUE)}…` : value;
}

function change(kind: Change['kind'], { workflow, node }: Place, message: string, before?: Json, after?: Json): Change {
  return {
    kind,
    workflow: workflow.snapshot.name,
    node,
    message: message.slice(0, LARGEST_VALUE),
    before: shortened(before),
    after: shortened(after),
  };
}

/** Where two values first part, such as ` in body.total`. */
function whereOf(before: unknown, after: unknown, path: string[] = []): string {
  const isAlike = Array.isArray(before)
    ? Array.isArray(after) && before.length === after.length
    : isObject(before) && isObject(after);
  if (!isAlike) return path.length > 0 ? ` in ${path.join('.')}` : '';
  const [one, other] = [before, after] as [JsonObject, JsonObject];
  const key = Object.keys({ ...one, ...other }).find((each) => !same(one[each], other[each]))!;
  return whereOf(one[key], other[key], Array.isArray(before) && before.length === 1 ? path : [...path, key]);
}

function namesOf(places: Place[]): string {
  const names = places.slice(0, MOST_NAMES).map(({ node }) => `"${node}"`);
  return names.join(', ') + (places.length > MOST_NAMES ? ` and ${places.length - MOST_NAMES} more` : '');
}

/** Sets the draft's play beside that of the version that ran. */
class Comparison {
  readonly #before: Map<string, Run[]>;
  readonly #after: Map<string, Run[]>;
  /** What follows a call without an answer. Nothing is known of it. */
  readonly #unknown = new Set<string>();
  readonly #key: (place: Place) => string;

  constructor(
    original: Transcript,
    private readonly before: Play,
    private readonly after: Play,
  ) {
    this.#key = (place) => keyOf(original, place);
    this.#before = Map.groupBy(before.transcript.runs, this.#key);
    this.#after = Map.groupBy(after.transcript.runs, this.#key);
    for (const place of after.understudy.unanswered) for (const key of this.#following(place)) this.#unknown.add(key);
  }

  *path(): Generator<Change> {
    const only = (runs: Map<string, Run[]>, others: Map<string, Run[]>): Run[] =>
      [...runs].flatMap(([key, [run]]) =>
        others.has(key) || this.#isHidden(key, run!) || this.#isDetail(run!) ? [] : run!,
      );
    const [gained, lost] = [only(this.#after, this.#before), only(this.#before, this.#after)];
    const place = gained[0] ?? lost[0];
    if (place) {
      const parts = [
        gained.length > 0 && `now reaches ${namesOf(gained)}`,
        lost.length > 0 && `no longer reaches ${namesOf(lost)}`,
      ];
      const names = (runs: Run[]): string[] => runs.map(({ node }) => node);
      return yield change('path', place, `It ${parts.filter(Boolean).join(', and ')}`, names(lost), names(gained));
    }
    const received = (runs: Run[]): number => runs.reduce((sum, { inputs }) => sum + inputs.flat().length, 0);
    for (const [key, runs] of this.#after) {
      const [was, is] = [received(this.#before.get(key) ?? runs), received(runs)];
      if (was === is || this.#isHidden(key, runs[0]!)) continue;
      return yield change(
        'path',
        runs[0]!,
        `"${runs[0]!.node}" gets ${counted(is, 'item')} in place of ${was}`,
        was,
        is,
      );
    }
  }

  *calls(): Generator<Change> {
    const [before, after] = [this.before, this.after].map(({ understudy }) =>
      Map.groupBy(understudy.calls, this.#key),
    ) as [Map<string, Call[]>, Map<string, Call[]>];
    const unanswered = new Set(this.after.understudy.unanswered.map(this.#key));
    for (const key of new Set([...after.keys(), ...before.keys()])) {
      const [was = [], is = []] = [before.get(key), after.get(key)];
      const place = (is[0] ?? was[0])!;
      if (is.length < was.length && this.#isHidden(key, place)) continue;
      const at = (is.length > was.length ? is : was).findIndex((_, index) => !same(was[index]?.call, is[index]?.call));
      if (at === -1) continue;
      const what =
        was.length === is.length
          ? `makes a call that differs${whereOf(was[at]!.call, is[at]!.call)}`
          : `makes ${counted(is.length, 'call')} in place of ${was.length}`;
      const caveat = unanswered.has(key)
        ? '. The journal has no answer to that, so what follows it was not replayed'
        : '';
      yield change('call', place, `"${place.node}" ${what}${caveat}`, was[at]?.call, is[at]?.call);
    }
  }

  *result(): Generator<Change> {
    const [before, after] = [this.before.transcript, this.after.transcript];
    const last = after.last!;
    const [was, is] = [before, after].map(({ end }) => (end!.error ? `fails: ${end!.error.message}` : 'succeeds'));
    const isKnown = this.after.understudy.unanswered.length === 0;
    if (was !== is && (isKnown || after.end!.error)) return yield change('result', last, `It ${is}`, was, is);
    if (!isKnown) return;
    const [oldReply, reply] = [before.response, after.response];
    if (!same(oldReply, reply))
      return yield change('result', last, `The response differs${whereOf(oldReply, reply)}`, oldReply, reply);
    if (!same(before.output, after.output)) {
      return yield change(
        'result',
        last,
        `The output differs${whereOf(before.output, after.output)}`,
        before.output,
        after.output,
      );
    }
    for (const [key, runs] of this.#after) {
      const [{ workflow, node, depth }, old] = [runs[0]!, this.#before.get(key)];
      if (
        !old ||
        depth > 0 ||
        workflow.graph.outgoing(node).length > 0 ||
        same(old.map(digestOfResult), runs.map(digestOfResult))
      )
        continue;
      const [gave, gives] = [old, runs].map((each) =>
        each.flatMap(({ outputs }) => outputs.flat().map(({ json }) => json)),
      );
      if (!same(gave, gives))
        yield change('result', runs[0]!, `The output of "${node}" differs${whereOf(gave, gives)}`, gave, gives);
    }
  }

  #following({ workflow, node }: Place): string[] {
    const { graph } = workflow;
    return [...graph.reach(graph.outgoing(node).map(({ to }) => to))].map((name) =>
      this.#key({ workflow, node: name }),
    );
  }

  /** A sub-workflow that the draft has not reached may have been called after the call without an answer. */
  #isHidden(key: string, { workflow }: Place): boolean {
    const isUnreached = this.#unknown.size > 0 && !this.after.transcript.workflows.has(workflow.snapshot.workflowId);
    return this.#before.has(key) && (this.#unknown.has(key) || isUnreached);
  }

  /** A node that was added or removed on the way to where both plays go is no other path. */
  #isDetail(run: Run): boolean {
    const key = this.#key(run);
    const other = (this.#after.has(key) ? this.before : this.after).transcript.workflows.get(
      run.workflow.snapshot.workflowId,
    );
    if (!other || other.snapshot.nodes.some(({ name }) => this.#key({ workflow: other, node: name }) === key))
      return false;
    return this.#following(run).some((next) => this.#before.has(next) && this.#after.has(next));
  }
}

export function changesBetween(original: Transcript, before: Play, after: Play): Change[] {
  const comparison = new Comparison(original, before, after);
  return [...comparison.path(), ...comparison.result(), ...comparison.calls()].slice(0, MOST_CHANGES);
}
