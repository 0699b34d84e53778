import { serialise } from '@millrace/expressions/guest';
import { messageOf } from '@millrace/workflow';
import { answerWith } from '../../answer.ts';
import type { CodeWork } from '../../protocol.ts';
import { freeze, installChance } from '../expressions/chance.ts';
import { attach, type Connect, turnsOf } from '../host.ts';
import { rememberGlobals, useTimezone } from '../realm.ts';
import { RemoteReader } from '../remote-reader.ts';
import { installConsole, takeLogs } from './console.ts';
import { installEncodings } from './encodings.ts';
import { takeTurn, TIMERS } from './event-loop.ts';
import { FormData } from './form-data.ts';
import { helpersFor } from './helpers.ts';
import { requireOf } from './modules.ts';
import { compileSource, failureOf } from './source.ts';
import { type CodeFrame, FOR_ALL_ITEMS, FOR_EACH_ITEM } from './variables.ts';

const { parse, stringify } = JSON;
const { now } = Date;
let restoreGlobals: () => void;

/** Gives a `CodeReport`. Each result is written at once, as the next item's run could still change it. */
async function run(text: string): Promise<string> {
  const work = parse(text) as CodeWork;
  const { source, each } = work;
  const reader = new RemoteReader(work);
  const staticData: CodeFrame['staticData'] = {};
  const stopAt = now() + (each?.stopAfterMs ?? Infinity);
  const returned: string[] = [];
  useTimezone(work.facts.timezone);
  // As a global, it is `this.helpers` in every plain function too.
  Object.assign(globalThis, { helpers: helpersFor(reader), module: { exports: {} }, require: requireOf(work.modules) });

  const { frozen, nodeName, runIndex } = work.facts;
  // A rehearsal has isolates of its own, so no real run meets this clock.
  if (frozen?.inCode) installChance();

  for (const index of each?.itemIndexes ?? [0]) {
    if (frozen?.inCode) freeze(frozen, `${nodeName}:${runIndex}:${index}`);
    try {
      const value = await compileSource(source, each ? FOR_EACH_ITEM : FOR_ALL_ITEMS)({ reader, index, staticData });
      if (typeof value === 'function') throw new Error('The code returned a function, not items');
      returned.push(write(answerWith(value), 'The result'));
    } catch (thrown) {
      returned.push(stringify(failureOf(thrown)));
      if (each?.stopAtFailure) break;
    }
    if (now() > stopAt) break;
  }
  restoreGlobals();
  return `{"returned":[${returned.join()}],"staticData":${write(staticData, 'Static data')},"logs":${stringify(takeLogs())}}`;
}

function write(value: object, what: string): string {
  try {
    return serialise(value)!;
  } catch (thrown) {
    throw new Error(`${what} cannot be written as JSON: ${messageOf(thrown)}`, { cause: thrown });
  }
}

export const connect: Connect = (read, native) => {
  attach(read, native);
  installConsole();
  installEncodings();
  Object.assign(globalThis, TIMERS, {
    FormData,
    require: undefined,
    global: globalThis,
    helpers: undefined,
    module: undefined,
  });
  restoreGlobals = rememberGlobals();
  return turnsOf((wake) => takeTurn(wake, run));
};
