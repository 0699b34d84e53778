import { styleText } from 'node:util';
import { messageOf } from '@millrace/workflow';
import { filesAt } from '../files/text.ts';
import { TEST_FILE } from '../files/workflow-files.ts';
import { openStudio } from '../local/studio.ts';
import type { ServerOptions } from '../remote/server.ts';
import { coloured, colouredDiff, indented, say } from '../terminal.ts';
import { readTests, type Test } from './format.ts';
import type { Verdict } from './junit.ts';
import { perform, shortfallsOf, type Studio, TEST_LIMITS } from './perform.ts';

const MOST_SHOWN_NODES = 30;

interface TestOptions extends ServerOptions {
  junit?: string;
  name?: string;
  record?: string;
}

async function failuresOf(test: Test, studio: Studio): Promise<string[]> {
  try {
    const performed = await perform(test, studio);
    const failures = shortfallsOf(test.expect, performed);
    const path = performed.transcript.runs.map(({ node }) => node);
    const shown = path.length > MOST_SHOWN_NODES ? [...path.slice(0, MOST_SHOWN_NODES), '…'] : path;
    return failures.length > 0 ? [...failures, `It ran: ${shown.join(' → ')}`] : [];
  } catch (error) {
    return [messageOf(error)];
  }
}

async function* verdictsIn(file: string, studio: Studio, wanted = ''): AsyncGenerator<Verdict> {
  let tests: Test[];
  try {
    tests = readTests(file);
  } catch (error) {
    return yield { file, name: 'The file cannot be read', ms: 0, failures: [messageOf(error)] };
  }
  for (const test of tests.filter(({ name }) => name.includes(wanted))) {
    const began = performance.now();
    const failures = await failuresOf(test, studio);
    yield { file, name: test.name, ms: Math.round(performance.now() - began), failures };
  }
}

export async function testFiles(given: string[], options: TestOptions): Promise<number> {
  const paths = given.length > 0 ? given : ['.'];
  await using studio = openStudio(TEST_LIMITS);
  if (options.record !== undefined)
    return await (await import('./record.ts')).record(options.record, paths, options, studio);

  const verdicts: Verdict[] = [];
  for (const file of filesAt(paths, (name) => TEST_FILE.test(name))) {
    for await (const verdict of verdictsIn(file, studio, options.name)) {
      const { name, failures } = verdict;
      if (verdicts.at(-1)?.file !== file) say(styleText('underline', file));
      say(`  ${failures.length > 0 ? coloured('error', '✗') : coloured('success', '✓')} ${name}`);
      for (const failure of failures) say(indented(colouredDiff(failure), 6));
      verdicts.push(verdict);
    }
  }
  if (verdicts.length === 0) {
    throw new Error(
      options.name
        ? `No test has "${options.name}" in its name`
        : `There is no *.test.yaml file in ${paths.join(', ')}`,
    );
  }
  const failed = verdicts.filter(({ failures }) => failures.length > 0).length;
  say(`\n${verdicts.length - failed} passed, ${failed} failed`);
  if (options.junit) (await import('./junit.ts')).writeJunit(options.junit, verdicts);
  return failed > 0 ? 1 : 0;
}
