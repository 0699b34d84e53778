import { existsSync, readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;
const PARTS = /mongod|nats-server|postgres|sandbox|gateway|orchestrator|worker/;

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** These processes and all that they have started, but for this one. Only Linux tells. */
export function processesUnder(roots) {
  if (!existsSync('/proc/self/stat')) return [];
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), fields: read(pid, 'stat').split(') ').at(-1).split(' ').map(Number) }));
  const pids = new Set(roots);
  for (const parent of pids) for (const { pid, fields } of all) if (fields[1] === parent) pids.add(pid);
  return all
    .filter(({ pid }) => pids.has(pid) && pid !== process.pid)
    .map(({ pid, fields }) => ({
      part: PARTS.exec(read(pid, 'cmdline'))?.[0] ?? 'main',
      cpuMs: MS_PER_TICK * (fields[11] + fields[12] + fields[13] + fields[14]),
      residentMb: fields[21] / 256,
    }));
}

/** The CPU time that each part of a server has used so far, in ms. */
export function cpuOf(roots) {
  const parts = {};
  for (const { part, cpuMs } of processesUnder(roots)) parts[part] = (parts[part] ?? 0) + cpuMs;
  return parts;
}
