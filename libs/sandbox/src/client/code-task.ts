import { type RunScope, ScopeReader } from '@millrace/expressions';
import { type CodeResult, type CodeTask, type Files, type ItemFailure, toNodeError } from '@millrace/node-kit';
import { isObject, type Item, type JsonObject, whenLoaded } from '@millrace/workflow';
import { valueOf } from '../answer.ts';
import type { CodeModule, CodeReport, CodeWork } from '../protocol.ts';
import { actionsOf, type Http } from './actions.ts';
import { changesBuiltIns } from './built-ins.ts';
import { answerCall, inputAt, readsOf } from './reads.ts';
import { shapeAll, shapeOne, toFiles, toItem } from './returned-items.ts';
import type { Supervisor } from './supervisor.ts';

// An effect on each item commits its progress after this many items, or this long.
const ITEMS_OF_A_PART = 100;
const PART_MS = 5000;

export interface CodeRun {
  scope: RunScope;
  items: Item[];
  /** The items still to do. */
  itemIndexes: number[];
  files: Files;
  /** Given to an effect only. */
  http?: Http;
  signal: AbortSignal;
}

export async function runCode(
  supervisor: Supervisor,
  task: CodeTask,
  run: CodeRun,
  modules: CodeModule[],
): Promise<CodeResult> {
  const { source, language, mode, realm, stopAtFailure = false } = task;
  const { scope, files, http, signal } = run;
  const reader = new ScopeReader(scope, run.items);
  const itemIndexes = http ? run.itemIndexes.slice(0, ITEMS_OF_A_PART) : run.itemIndexes;
  const facts = await whenLoaded(() => scope.facts);
  const work: CodeWork =
    mode === 'allItems'
      ? { facts, source, modules, input: { items: reader.input() } }
      : {
          facts,
          source,
          modules,
          input: inputAt(reader, itemIndexes),
          each: { itemIndexes, stopAtFailure, stopAfterMs: http && PART_MS },
        };

  const text = await supervisor.run({
    // Nothing of a Python run outlasts it, so all workflows share the same threads.
    ...(language === 'python'
      ? { guest: 'python', key: '' }
      : { guest: 'code', key: `${facts.isolationKey}/${realm ?? ''}`, spoils: !realm && changesBuiltIns(source) }),
    work: JSON.stringify(work),
    answer: (call, isBlocking) => answerCall(call, isBlocking ? readsOf(scope, reader) : actionsOf(files, http)),
    signal,
  });
  const { returned, staticData, logs } = JSON.parse(text) as CodeReport;
  const result = await (mode === 'allItems' ? collectAll(returned, run) : collectEach(returned, run, stopAtFailure));

  const hasFailed = result.failures?.length && (mode === 'allItems' || stopAtFailure);
  for (const kind of ['global', 'node'] as const) {
    const data = staticData[kind];
    if (isObject(data) && !hasFailed) await whenLoaded(() => scope.setStaticData(kind, data));
  }
  return { ...result, logs };
}

async function collectAll([answer]: CodeReport['returned'], { files }: CodeRun): Promise<CodeResult> {
  try {
    return { outputs: [await toItems(shapeAll(valueOf(answer!)), files)] };
  } catch (thrown) {
    return { outputs: [[]], failures: [{ index: 0, error: toNodeError(thrown) }] };
  }
}

async function collectEach(
  returned: CodeReport['returned'],
  run: CodeRun,
  stopAtFailure: boolean,
): Promise<CodeResult> {
  const items: Item[] = [];
  const failures: ItemFailure[] = [];
  for (const [at, index] of run.itemIndexes.entries()) {
    const answer = returned[at];
    if (!answer) {
      const [first] = failures;
      if (!stopAtFailure || !first) return { outputs: [items], failures, progress: { done: at } };
      failures.push({ index, error: first.error });
      continue;
    }
    try {
      const value = valueOf(answer);
      if (value) items.push(...(await toItems([{ ...shapeOne(value), pairedItem: index }], run.files)));
    } catch (thrown) {
      failures.push({ index, error: toNodeError(thrown) });
    }
  }
  return { outputs: [items], failures };
}

async function toItems(objects: JsonObject[], files: Files): Promise<Item[]> {
  const items = objects.map(toItem);
  for (const [at, { binary }] of objects.entries()) if (binary) items[at]!.binary = await toFiles(binary, files);
  return items;
}
