import { mkdir } from 'node:fs/promises';

export async function buildSandbox(outdir) {
  await mkdir(outdir, { recursive: true });
}
