import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import type { Settings } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { observe } from './observe.mjs';

const CASES = join(import.meta.dirname, 'cases');

/** A test for each case, named by its file and its rule. */
export function testEveryCase(args: string[], settings?: Settings): void {
  const millrace = sharedInstance(args, settings);
  for (const file of globSync('**/*.json', { cwd: CASES }).sort()) {
    const testCase = JSON.parse(readFileSync(join(CASES, file), 'utf8'));
    test.concurrent(`${file}: ${testCase.title}`, async () => {
      expect(await observe(millrace().api, testCase)).toEqual(testCase.expect);
    });
  }
}
