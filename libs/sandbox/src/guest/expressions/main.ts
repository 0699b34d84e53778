import { leave } from '@millrace/expressions/guest';
import { messageOf, NodeError } from '@millrace/workflow';
import { type Answer, answerWith, refusal } from '../../answer.ts';
import type { ExpressionReport, ExpressionWork } from '../../protocol.ts';
import { attach, type Connect, turnsOf } from '../host.ts';
import { rememberGlobals, useTimezone } from '../realm.ts';
import { RemoteReader } from '../remote-reader.ts';
import { freeze, installChance, realNow } from './chance.ts';
import { prepareScript } from './scripts.ts';

/** A turn ends after the item that passes this, and the next one starts the time limit anew. */
const SLICE_MS = 50;
const MOST_WARNINGS = 20;

/** Yields when a slice is used up. */
function* evaluate(work: ExpressionWork): Generator<void, ExpressionReport> {
  const reader = new RemoteReader(work);
  const { frozen, nodeName, runIndex, timezone } = work.facts;
  const report: ExpressionReport = { columns: [], warnings: [] };
  const warn = (message: string, parameter: string): void => {
    const { warnings } = report;
    const isNew = !warnings.some((each) => each.message === message && each.parameter === parameter);
    if (isNew && warnings.length < MOST_WARNINGS) warnings.push({ message, parameter });
  };
  useTimezone(timezone);
  let sliceEnd = realNow() + SLICE_MS;

  for (const { script, form, parameter, position, itemIndexes } of work.requests) {
    const column: Answer[] = [];
    let run: ReturnType<typeof prepareScript> | undefined;
    for (const index of itemIndexes) {
      freeze(frozen, frozen ? `${nodeName}:${runIndex}:${parameter}:${position}:${index}` : '');
      try {
        run ??= prepareScript(script, work.variables);
        column.push(answerWith(leave(run({ reader, index, parameter }), form)));
      } catch (thrown) {
        if (!(thrown instanceof NodeError)) warn(messageOf(thrown), parameter);
        column.push(thrown instanceof NodeError ? refusal(thrown) : answerWith(leave(undefined, form)));
      }
      if (realNow() > sliceEnd) {
        yield;
        sliceEnd = realNow() + SLICE_MS;
      }
    }
    report.columns.push(column);
  }
  return report;
}

export const connect: Connect = (read, native) => {
  attach(read, native);
  installChance();
  for (const name of ['Promise', 'Temporal', 'console', 'escape', 'unescape']) Reflect.deleteProperty(globalThis, name);
  const restoreGlobals = rememberGlobals();
  let running: ReturnType<typeof evaluate>;
  return turnsOf((wake) => {
    if (wake[0] === 'start') running = evaluate(JSON.parse(wake[1]) as ExpressionWork);
    const { done, value } = running.next();
    if (!done) return { wakeInMs: 0 };
    restoreGlobals();
    return { result: JSON.stringify(value) };
  });
};
