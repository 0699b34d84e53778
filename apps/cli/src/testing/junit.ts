import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Builder } from 'xml2js';

export interface Verdict {
  file: string;
  name: string;
  ms: number;
  /** Empty when it has passed. */
  failures: string[];
}

/** XML 1.0 cannot hold these, even escaped. */
const forXml = (text: string): string => text.toWellFormed().replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, '\ufffd');

function totalsOf(verdicts: Verdict[]): object {
  return {
    tests: verdicts.length,
    failures: verdicts.filter(({ failures }) => failures.length > 0).length,
    time: verdicts.reduce((sum, { ms }) => sum + ms, 0) / 1000,
  };
}

function caseOf({ file, name, ms, failures }: Verdict): object {
  const text = forXml(failures.join('\n\n'));
  return {
    $: { name: forXml(name), classname: forXml(file), time: ms / 1000 },
    ...(text && { failure: { $: { message: text.split('\n')[0] }, _: text } }),
  };
}

export function writeJunit(path: string, verdicts: Verdict[]): void {
  const testsuite = [...Map.groupBy(verdicts, ({ file }) => file)].map(([file, own]) => ({
    $: { name: forXml(file), ...totalsOf(own) },
    testcase: own.map(caseOf),
  }));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    `${new Builder().buildObject({ testsuites: { $: { name: 'millrace', ...totalsOf(verdicts) }, testsuite } })}\n`,
  );
}
