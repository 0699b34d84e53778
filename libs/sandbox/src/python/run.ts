import { type JsonObject, NodeError, parseJson } from '@millrace/workflow';
import { Monty, MontyError, MontyRuntimeError } from '@pydantic/monty';
import { DateTime } from 'luxon';
import { type Answer, refusal } from '../answer.ts';
import { MOST_CHARACTERS, takeLogs, write } from '../guest/code/console.ts';
import { FOR_ALL_ITEMS, FOR_EACH_ITEM } from '../guest/code/variables.ts';
import { RemoteReader } from '../guest/remote-reader.ts';
import type { CodeReport, CodeWork, Limits } from '../protocol.ts';
import { PRELUDE, variablesFor } from './prelude.ts';
import { translate } from './translate.ts';
import { viewsOf } from './views.ts';

const LACKS = /^(?:NotImplementedError|ModuleNotFoundError|ImportError)|no attribute 'format'|for %: 'str'/;
const SUBSET =
  'The sandbox runs a subset of Python. It can import json, re, math, datetime and typing, and has no classes, ' +
  'generators, del, % formatting or str.format. Use f-strings, or JavaScript.';

/** Throws when a limit is passed. Each item's run starts with a heap of its own. */
export function runPython(work: CodeWork, { memoryMb, codeTimeoutMs }: Limits): CodeReport {
  const { source, each, facts } = work;
  const reader = new RemoteReader(work);
  const report: CodeReport = { returned: [], staticData: {}, logs: [] };
  const { staticData } = report;
  const { code, names, late } = translate(source);
  const declarations = [...late].map((name) => `if False: ${name} = None\n`).join('');
  const head = PRELUDE + variablesFor(names, each ? 'each' : 'all') + declarations;
  const headLines = head.split('\n').length - 1;
  const deadline = performance.now() + codeTimeoutMs;
  const printer = new Printer();
  let program: Monty | undefined;

  for (const index of each?.itemIndexes ?? [0]) {
    try {
      program ??= new Monty(`${head}${code}\nreturn __finish(None)`, { inputs: ['__given'] });
      const text = program.run({
        inputs: { __given: JSON.stringify(each ? reader.inputAt(index) : reader.input()) },
        limits: { maxMemory: memoryMb * 2 ** 20, maxDurationSecs: Math.max(deadline - performance.now(), 1) / 1000 },
        printCallback: (_stream: string, piece: string) => printer.print(piece),
        externalFunctions: {
          __ask: viewsOf(each ? FOR_EACH_ITEM : FOR_ALL_ITEMS, { reader, index, staticData }),
          __time: () => timeIn(facts.timezone),
        },
      }) as string;
      const [value, changed] = parseJson(text) as [unknown, JsonObject];
      Object.assign(staticData, changed);
      // Python has one word for null and for nothing, and a forgotten `return` is the likelier.
      report.returned.push(value === null ? {} : { value });
    } catch (thrown) {
      const limit = thrown instanceof MontyError && /^(time|memory) limit exceeded/.exec(thrown.exception.message)?.[1];
      if (limit) {
        takeLogs();
        const passed =
          limit === 'time' ? `ran for more than ${codeTimeoutMs / 1000} s` : `used more than ${memoryMb} MiB`;
        throw new Error(`The code ${passed}, which is its ${limit} limit`, { cause: thrown });
      }
      report.returned.push(failureOf(thrown, headLines));
      if (each?.stopAtFailure) break;
    } finally {
      printer.flush();
    }
  }
  return { ...report, logs: takeLogs() };
}

function timeIn(zone: string): number[] {
  const { year, month, day, hour, minute, second, millisecond, offset } = DateTime.now().setZone(zone);
  return [year, month, day, hour, minute, second, millisecond * 1000, offset];
}

function failureOf(thrown: unknown, headLines: number): Answer {
  if (!(thrown instanceof MontyError)) return refusal(thrown);
  const frames = thrown instanceof MontyRuntimeError ? thrown.traceback() : [];
  const frame = frames.findLast(({ line }) => line > headLines);
  const message = frame ? `${thrown.message} [line ${frame.line - headLines}]` : thrown.message;
  return refusal(new NodeError(message, { description: LACKS.test(message) ? SUBSET : undefined }));
}

/** Makes lines of what `print` writes, which comes a word at a time. */
class Printer {
  #line = '';

  print(piece: string): void {
    const endsLine = piece.endsWith('\n');
    this.#line += endsLine ? piece.slice(0, -1) : piece;
    if (!endsLine && this.#line.length < MOST_CHARACTERS) return;
    write(this.#line);
    this.#line = '';
  }

  flush(): void {
    if (this.#line) this.print('\n');
  }
}
