import { settleFailure, withSenders } from '@millrace/engine';
import { type Director, type Outcome, type StepState, takeTurn, type Turn } from '@millrace/steps';
import { type Item, type JsonObject, onErrorOf } from '@millrace/workflow';
import { describeCalls } from '../calls.ts';
import type { Run, Transcript } from '../transcript.ts';
import { failuresIn, outputsFor, sourceOf } from './answers.ts';
import { digestOf, digestOfLists, digestOfResult } from './digests.ts';
import { type Place, Recording } from './recording.ts';

// A journal holds what each node gave, and not what it sent. So an execution is played twice, by the version that ran
// and by the draft, with the same clock, random numbers and answers, and the two are compared.
//
// Effects never run. Pure nodes do, and some of them give another result each time: a random id, a changed variable.
// The first play finds those, and both plays go on with what the journal has for them, unless the edit bears on them.

const READS_ELSEWHERE = /\$\(|\$node|\$items|\b_\(|StaticData|customData/;

export interface Call extends Place {
  call: JsonObject;
}

const placeOf = ({ workflow, node }: Turn): Place => ({ workflow, node: node.name });

function actionOf({ workflow, node }: Place): string {
  const { type, typeVersion, parameters, onError, continueOnFail, alwaysOutputData, executeOnce, disabled } =
    workflow.graph.node(node);
  const flags = [continueOnFail, alwaysOutputData, executeOnce, disabled].map(Boolean);
  return digestOf([type, typeVersion, parameters, onError, flags, workflow.settings.timezone]);
}

/** What decides where a call goes and how its reply is read, besides the call itself. */
function termsOf({ node, prepared: { parameters } }: Turn): JsonObject {
  const credentials = Object.values(node.credentials ?? {}).map(({ id, name }) => id ?? name ?? null);
  const { response, pagination } = (parameters.options ?? {}) as JsonObject;
  return {
    ...(credentials.length > 0 && { credentials }),
    ...(response && { response }),
    ...(pagination && { pagination }),
  };
}

/** Plays one version of a workflow against the journal of one execution. */
export class Understudy implements Director {
  readonly calls: Call[] = [];
  /** The nodes whose calls the journal has no answer to, and the callers that were waiting for them. */
  readonly unanswered: Place[] = [];
  readonly #recording: Recording;
  /** What each recorded run came to when it was played: its result, or its calls. */
  readonly #played = new Map<Run, string[]>();
  #hasDiverged = false;
  #now: number;

  /** `first` is the play of the version that ran. */
  constructor(
    original: Transcript,
    private readonly first?: Understudy,
  ) {
    this.#recording = new Recording(original);
    this.#now = original.runs[0]!.startedAt;
  }

  chance(): { now: number; seed: string } {
    return { now: this.#now, seed: String(this.#now) };
  }

  async takeTurn(step: StepState, turn: Turn): Promise<Outcome> {
    const recorded = this.#recording.peek(placeOf(turn), turn.allInputs);
    this.#now = recorded?.startedAt ?? this.#now;
    if ((turn.traits.effect || turn.traits.takesRequest) && turn.prepared.problems.length === 0)
      return this.#answer(step, turn, recorded);
    const outcome = await takeTurn(step, turn);
    if (!recorded || !outcome || !('outputs' in outcome || 'error' in outcome)) return outcome;
    this.#recording.take(recorded);
    const result = digestOfResult(outcome);
    this.#played.set(recorded, [result]);
    if (result === digestOfResult(recorded)) return outcome;
    if (!outcome.state && this.#isChance(turn, recorded, result)) return this.#repeat(turn, recorded);
    this.#hasDiverged = true;
    return outcome;
  }

  /** Whether a result differs from the journal's for another reason than the edit. */
  #isChance(turn: Turn, recorded: Run, result: string): boolean {
    if (!this.first) return true;
    const [before] = this.first.#played.get(recorded) ?? [];
    if (before === result) return true;
    if (before === digestOfResult(recorded) || actionOf(recorded) !== actionOf(placeOf(turn))) return false;
    if (this.#hasDiverged && READS_ELSEWHERE.test(JSON.stringify(turn.node.parameters))) return false;
    return digestOfLists(recorded.inputs) === digestOfLists(turn.allInputs);
  }

  #repeat(turn: Turn, { outputs, error }: Run): Outcome {
    if (error) return settleFailure({ ...turn, node: { ...turn.node, retryOnFail: false } }, error);
    return { outputs: withSenders(outputs, () => undefined) };
  }

  async #answer(step: StepState, turn: Turn, recorded: Run | undefined): Promise<Outcome> {
    const terms = termsOf(turn);
    const indexes = [...turn.inputs[0]!.keys()];
    const calls = turn.traits.effect
      ? (await describeCalls(step, turn, turn.traits.takesRequest ? [0] : indexes)).map((call) => ({
          ...call,
          ...terms,
        }))
      : [];
    for (const call of calls) this.calls.push({ ...placeOf(turn), call });
    if (!recorded) return this.#withoutAnswer(step, turn, [[]]);

    this.#recording.take(recorded);
    const digests = calls.map(digestOf);
    this.#played.set(recorded, digests);
    const before = (this.first ?? this).#played.get(recorded) ?? [];
    // A call that has changed, and is still the same item's, is taken to get the same answer.
    const isAligned =
      before.length === digests.length &&
      (before.join() === digests.join() || digests.some((each) => !before.includes(each)));
    const failures =
      isAligned && onErrorOf(turn.node) !== onErrorOf(recorded.workflow.graph.node(recorded.node))
        ? failuresIn(recorded)
        : [];
    if (failures.length > 0) {
      const outputs = recorded.outputs.map((items) =>
        items.filter((item) => !failures.some(({ index }) => index === sourceOf(item))),
      );
      return takeTurn(step, { ...turn, node: { ...turn.node, retryOnFail: false } }, () => ({ outputs, failures }));
    }
    if (recorded.error || (isAligned && digestOfLists(recorded.inputs) === digestOfLists(turn.allInputs)))
      return this.#repeat(turn, recorded);

    const places = Map.groupBy(before.keys(), (index) => before[index]!);
    const sources = isAligned ? indexes : digests.map((digest) => places.get(digest)?.shift());
    const outputs = outputsFor(turn, recorded, sources);
    return sources.includes(undefined) ? this.#withoutAnswer(step, turn, outputs) : { outputs };
  }

  async #withoutAnswer({ cursor, services }: StepState, turn: Turn, outputs: Item[][]): Promise<Outcome> {
    this.unanswered.push(placeOf(turn));
    for (const { snapshot, current } of cursor.jobs.slice(0, -1)) {
      this.unanswered.push({ workflow: await services.catalog.snapshot(snapshot), node: current!.node });
    }
    return { outputs };
  }
}
