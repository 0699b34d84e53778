import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Disk } from '@millrace/node-kit';

export interface TestDisk extends AsyncDisposable {
  disk: Disk;
  /** The full path of a name within the allowed folder, left as it is written. */
  at(name: string): string;
}

/** An allowed folder with these files, each holding its own name. The data folder is `data` within it. */
export async function testDisk(...names: string[]): Promise<TestDisk> {
  const home = await mkdtemp(join(tmpdir(), 'millrace-disk-'));
  const at = (name: string): string => `${home}/allowed/${name}`;
  await mkdir(at(''));
  for (const name of names) {
    await mkdir(dirname(join(at(name))), { recursive: true });
    await writeFile(at(name), name);
  }
  const disk = new Disk({ fileFolders: [at('')], dataDir: at('data'), maxFileMb: 1 });
  return { disk, at, [Symbol.asyncDispose]: () => rm(home, { recursive: true }) };
}
