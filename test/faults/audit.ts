import { expect } from '@jest/globals';
import { runCheck } from '../harness/check.ts';
import { CLUSTER, type Instance, startMillrace } from '../harness/instance.ts';

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Shell commands that run in the cluster's data folder. */
export const signal = (name: string, member: string): string => `kill -${name} $(cat run/${member}.pid)`;
export const kill = (member: string): string => signal('KILL', member);

/** Runs the fault check, which fails on a lost event, a repeat of finished work, or a status other than success. */
export async function audit(millrace: Instance, disturb: string | undefined, flags: string[] = []) {
  const faults = disturb ? ['--disturb', `cd ${quoted(millrace.file())} && ${disturb}`] : [];
  return JSON.parse(await runCheck('faults/run.mjs', millrace.api, [...faults, ...flags]));
}

export async function expectToSurvive(disturb: string, flags: string[], args = CLUSTER): Promise<void> {
  await using millrace = await startMillrace(args);
  const report = await audit(millrace, disturb, flags);
  expect(report.faults).toBeGreaterThan(0);
  expect(report.lost).toBe(0);
}
