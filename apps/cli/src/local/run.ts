import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MEBIBYTE } from '@millrace/config';
import type { Waitpoint } from '@millrace/journal';
import { Outbound } from '@millrace/outbound';
import { rehearse, type Run } from '@millrace/rehearsal';
import type { Json } from '@millrace/workflow';
import { conforming, decode, inFile, jsonIn, readText } from '../files/text.ts';
import { counted, indented, remark, sayJson } from '../terminal.ts';
import { Project } from './project.ts';
import { cueFor } from './start.ts';
import { credentialList, openStudio } from './studio.ts';

const LONGEST_SLEEP_MS = 2 ** 31 - 1;

interface RunOptions {
  input?: string;
  trigger?: string;
  workflows?: string;
  credentials?: string;
  var?: string[];
  skipWaits?: boolean;
  quiet?: boolean;
}

async function inputOf(file: string | undefined): Promise<Json | undefined> {
  if (file !== undefined && file !== '-') return inFile(file, () => jsonIn(readText(file)));
  const bytes = file === undefined && process.stdin.isTTY ? undefined : await buffer(process.stdin);
  return bytes?.toString().trim() ? inFile('stdin', () => jsonIn(decode(bytes))) : undefined;
}

function variableOf(entry: string): [string, string] {
  const mark = entry.indexOf('=');
  if (mark < 1) throw new Error(`--var takes key=value, not "${entry}"`);
  return [entry.slice(0, mark), entry.slice(mark + 1)];
}

function showRun({ node, depth, outputs, error, ms, logs = [], warnings = [] }: Run): void {
  const head = error ? `✗ ${node}` : `✓ ${node}: ${counted(outputs.flat().length, 'item')}, ${ms} ms`;
  const notes = [...logs, ...warnings.map(({ message }) => `warning: ${message}`)];
  remark(indented([head, ...notes.map((note) => indented(note, 4))].join('\n'), 2 * depth));
}

async function sitOut({ until, webhook }: Waitpoint, { skipWaits, quiet }: RunOptions): Promise<void> {
  if (until === undefined)
    throw new Error(`"${webhook?.node}" waits for a request, which only a server takes. Mock it in a test`);
  if (skipWaits) return;
  if (!quiet && until - Date.now() > 1000) remark(`… waiting until ${new Date(until).toISOString()}`);
  while (Date.now() < until) await sleep(Math.min(until - Date.now(), LONGEST_SLEEP_MS));
}

export async function runFile(file: string, options: RunOptions): Promise<number> {
  const path = options.credentials;
  const credentials = path ? inFile(path, () => conforming(credentialList, jsonIn(readText(path)))) : [];
  const variables = Object.fromEntries((options.var ?? []).map(variableOf));
  const project = new Project(file, options.workflows, credentials);
  const cue = cueFor(project, { trigger: options.trigger, input: await inputOf(options.input) });

  await using studio = openStudio();
  const outbound = new Outbound({
    allow: studio.config.egressAllow,
    maxResponseBytes: studio.config.maxResponseMb * MEBIBYTE,
  });
  const transcript = await rehearse(
    { ...studio, outbound, credentials, variables, workflow: (id) => project.workflow(id) },
    { ...cue, wait: (waitpoint) => sitOut(waitpoint, options), onRun: options.quiet ? undefined : showRun },
  ).finally(() => outbound.close());

  const { end, last, output, detachedFailures } = transcript;
  if (end!.status === 'success') sayJson(output);
  const failures = [end!, ...detachedFailures].flatMap(({ error }) => error ?? []);
  for (const { node, message } of failures) remark(`millrace: ${node ? `"${node}" failed: ` : ''}${message}`);
  if (last?.error?.description) remark(indented(last.error.description, 2));
  return failures.length > 0 ? 1 : 0;
}
