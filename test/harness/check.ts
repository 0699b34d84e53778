import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from './instance.ts';

/** Runs one of the scripts that take `--url` and `--key`, and gives its output. Fails with that output if it fails. */
export async function runCheck(
  script: string,
  server: { url: string; key: string },
  args: string[] = [],
): Promise<string> {
  const command = [join(ROOT, 'test', script), '--url', server.url, `--key=${server.key}`, ...args];
  const { stdout } = await promisify(execFile)(process.execPath, command).catch((error) => {
    throw new Error(`${script} failed\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}
