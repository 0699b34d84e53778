import { type RunScope, ScopeReader, type SlowRequest } from '@millrace/expressions';
import { type JsonObject, NodeError, whenLoaded } from '@millrace/workflow';
import { outcomeOf } from '../answer.ts';
import type { ExpressionReport, ExpressionWork } from '../protocol.ts';
import { changesBuiltIns } from './built-ins.ts';
import { answerCall, inputAt, readsOf } from './reads.ts';
import type { Supervisor } from './supervisor.ts';

const OF_THE_CURRENT_ITEM = new Set(['$json', '$data', '$binary', '$input', '$fromAI']);

/** See `SlowPath.evaluate`. */
export async function evaluateExpressions(
  supervisor: Supervisor,
  requests: SlowRequest[],
  scope: RunScope,
  variables: JsonObject | undefined,
): Promise<unknown[][]> {
  const reader = new ScopeReader(scope);
  const readers = requests.filter(({ script }) => script.names.some((name) => OF_THE_CURRENT_ITEM.has(name)));
  const indexes = [...new Set(readers.flatMap(({ itemIndexes }) => itemIndexes))];
  const work = await whenLoaded((): ExpressionWork => ({
    facts: scope.facts,
    input: inputAt(reader, indexes),
    requests,
    variables,
  }));

  let report: ExpressionReport;
  try {
    const text = await supervisor.run({
      guest: 'expressions',
      key: work.facts.isolationKey,
      spoils: requests.some(({ script }) => script.mutates && changesBuiltIns(script.body)),
      work: JSON.stringify(work),
      answer: (call) => answerCall(call, readsOf(scope, reader)),
    });
    report = JSON.parse(text) as ExpressionReport;
  } catch (thrown) {
    if (!(thrown instanceof NodeError)) throw thrown;
    // A limit was passed, by one of these.
    const parameter = [...new Set(requests.map((request) => request.parameter))].join(', ');
    const error = new NodeError(thrown.message, { ...thrown.details, parameter });
    return requests.map(({ itemIndexes }) => itemIndexes.map(() => error));
  }

  for (const { message, parameter } of report.warnings) scope.warn(message, parameter);
  return requests.map(({ parameter, itemIndexes }, at) =>
    itemIndexes.map((_index, nth) => outcomeOf(report.columns[at]![nth]!, { parameter })),
  );
}
