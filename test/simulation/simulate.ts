import { execFile } from 'node:child_process';
import { join } from 'node:path';

/** Gives all that the simulation prints. It takes over the clock, so it needs a process of its own. */
export function simulate(...args: string[]): Promise<string> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [join(import.meta.dirname, 'run.mjs'), ...args],
      { maxBuffer: Infinity },
      (_error, stdout, stderr) => resolve(stdout + stderr),
    ),
  );
}
