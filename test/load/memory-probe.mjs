// Preloaded into each service. Resident size shows how lazily V8 collects, so this reports what is left after it has.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.on('SIGUSR2', () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  writeFileSync(join(process.env.MILLRACE_DATA_DIR, `memory-${process.pid}`), String(heapUsed + external));
});
