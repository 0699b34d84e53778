import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Program, provideProgram, run } from '@millrace/servers';
import { type Browser, chromium } from 'playwright-core';

/** Debian's Chromium with its libraries and a font, unpacked into a folder. It needs no root. */
async function unpack(aptGet: string, folder: string): Promise<void> {
  const work = `${folder}-apt`;
  const archives = join(work, 'archives');
  for (const each of [join(work, 'lists'), archives]) await mkdir(join(each, 'partial'), { recursive: true });
  const options = [
    `Dir::State::lists=${work}/lists`,
    `Dir::Cache=${work}`,
    'Dir::State::status=/dev/null',
    'Debug::NoLocking=1',
  ];
  const apt = (...args: string[]) => run(aptGet, [...options.flatMap((option) => ['-o', option]), '-qq', ...args]);
  await apt('update');
  await apt('install', '--download-only', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  // The C library must be the one that the system's loader belongs to.
  const packages = (await readdir(archives)).filter((name) => name.endsWith('.deb') && !name.startsWith('libc6_'));
  for (const name of packages) await run('dpkg-deb', ['--extract', join(archives, name), folder]);
  await rm(work, { recursive: true });

  await writeFile(join(folder, 'fonts.conf'), `<fontconfig><dir>${folder}/usr/share/fonts</dir></fontconfig>`);
  const launcher = `#!/bin/sh
here=$(dirname "$0")
for each in "$here"/usr/lib/*-linux-gnu "$here"/usr/lib/*-linux-gnu/pulseaudio "$here"/lib/*-linux-gnu; do
  libraries="$each\${libraries:+:$libraries}"
done
LD_LIBRARY_PATH="$libraries" FONTCONFIG_FILE="$here/fonts.conf" exec "$here/usr/lib/chromium/chromium" "$@"
`;
  await writeFile(join(folder, 'chromium'), launcher, { mode: 0o755 });
}

export const CHROMIUM: Program = {
  name: 'chromium',
  executable: 'chromium',
  tools: ['apt-get'],
  install: unpack,
  advice: 'Install Chromium',
};

export async function openBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: await provideProgram(CHROMIUM) });
}
