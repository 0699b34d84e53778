import { afterAll, beforeAll } from '@jest/globals';
import { type Instance, type Settings, startMillrace } from './instance.ts';

/** One instance for all the tests of a file or a `describe`. */
export function sharedInstance(args: string[], settings?: Settings): () => Instance {
  let instance: Instance | undefined;
  beforeAll(async () => void (instance = await startMillrace(args, settings)));
  afterAll(() => instance?.[Symbol.asyncDispose]());
  return () => instance!;
}
