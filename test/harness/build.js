import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../..');

/** Each run has a build of its own, so that it disturbs neither another run nor a server started from `dist`. */
export default function build() {
  mkdirSync(join(root, '.cache'), { recursive: true });
  process.env.TEST_BUILD = mkdtempSync(join(root, '.cache', 'build-'));
  execFileSync(process.execPath, [join(root, 'scripts/build.js'), process.env.TEST_BUILD], { stdio: 'inherit' });
}
