import { dirname, resolve } from 'node:path';
import { DateTime } from 'luxon';
import { parse } from 'yaml';
import { z } from 'zod';
import { conforming, readText } from '../files/text.ts';
import { stemOf } from '../files/workflow-files.ts';
import { credentialList } from '../local/studio.ts';

// Every object is strict: a misspelt expectation that was ignored would let a test pass for ever.

const data = z.record(z.string(), z.json());
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const listOf = <T>(each: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(each));

/** In epoch ms. One without an offset is in UTC. */
const time = z
  .string()
  .transform((given) => DateTime.fromISO(given.replace(' ', 'T'), { zone: 'utc' }).toMillis())
  .refine(Number.isFinite, 'Expected a time such as 2027-01-31T12:00:00Z');

const mock = z
  .strictObject({
    items: listOf(data),
    output: z.int().min(0),
    error: z.string(),
    status: z.int().min(200).max(599),
    headers: z.record(z.string(), text),
    body: z.json(),
  })
  .partial()
  .refine(
    ({ items, error, status, headers, body }) =>
      [items, error, status ?? headers ?? body].filter((each) => each !== undefined).length < 2,
    'A mock has items, or an error, or a status, headers and a body',
  );

const expectation = z
  .strictObject({
    status: z.enum(['success', 'error', 'canceled']),
    error: z.string(),
    output: listOf(data),
    response: z.strictObject({ status: z.int(), headers: z.record(z.string(), text), body: z.json() }).partial(),
    nodes: z.record(z.string(), listOf(data)),
    calls: z.record(z.string(), listOf(data)),
  })
  .partial();

/** A file may give these for all its tests. */
const setting = z
  .strictObject({
    trigger: z.string(),
    triggerOutput: z.int().min(0).max(100),
    input: z.json(),
    files: z.record(z.string(), z.string()),
    now: time,
    variables: z.record(z.string(), text),
    staticData: z.record(z.string(), data),
    mocks: z.record(
      z.string(),
      listOf(mock).refine((list) => list.length > 0, 'Give at least one answer'),
    ),
  })
  .partial();

const named = { name: z.string().optional(), expect: expectation };
const place = { workflow: z.string(), workflows: z.string().optional(), credentials: credentialList.default([]) };
const single = setting.extend({ ...place, ...named });
const several = setting.extend({ ...place, tests: z.array(setting.extend(named)).min(1) });

export type Expectation = z.infer<typeof expectation>;
export type Test = z.infer<typeof single> & { name: string };

/** As in a workflow's data, an integer that a double cannot hold is a string of its digits. */
function keepDigits(_key: unknown, value: unknown): unknown {
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** Each test with all that its file gives it, and its paths resolved. JSON is YAML too. */
export function readTests(file: string): Test[] {
  const content: unknown = parse(readText(file).replace(/\r\n?/g, '\n'), keepDigits, {
    intAsBigInt: true,
    merge: true,
    logLevel: 'error',
  });
  if (typeof content !== 'object' || content === null)
    throw new Error('A test file needs a workflow, and an expect or a list of tests');
  const { tests, ...shared } =
    'tests' in content ? conforming(several, content) : { ...conforming(single, content), tests: undefined };
  const beside = (path: string): string => resolve(dirname(file), path);
  return (tests ?? [shared as z.infer<typeof single>]).map((own, index) => {
    const test = { ...shared, ...own };
    return {
      ...test,
      name: own.name ?? (tests ? `test ${index + 1}` : stemOf(stemOf(file))),
      workflow: beside(test.workflow),
      workflows: test.workflows && beside(test.workflows),
      files: test.files && Object.fromEntries(Object.entries(test.files).map(([key, path]) => [key, beside(path)])),
      variables: { ...shared.variables, ...own.variables },
      mocks: { ...shared.mocks, ...own.mocks },
    };
  });
}
