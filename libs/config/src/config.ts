import { readFileSync } from 'node:fs';
import { type Settings, settings, variableOf } from './settings.ts';

/** The settings of a running service, with the keys that it cannot do without. */
export interface Config extends Settings {
  encryptionKey: string;
  publicUrl: string;
}

/** The injection token of `Config`. */
export const CONFIG = Symbol('Config');

export const MEBIBYTE = 1024 * 1024;

/** With `_FILE` after its name, a variable names a file that holds the value, such as a mounted secret. */
function valueOf(variable: string, environment: NodeJS.ProcessEnv): string | undefined {
  const file = environment[`${variable}_FILE`];
  if (!file) return environment[variable] || undefined;
  let text: string;
  try {
    text = readFileSync(file, 'utf8').trim();
  } catch (cause) {
    throw new Error(`${variable}_FILE: cannot read ${file} (${(cause as NodeJS.ErrnoException).code})`, { cause });
  }
  if (text === '') throw new Error(`${variable}_FILE: ${file} is empty`);
  // The supervisor hands its members what it has read.
  if ((environment[variable] || text) !== text)
    throw new Error(`${variable} and ${variable}_FILE differ. Set one of them`);
  return text;
}

/** Throws one line that names each bad variable. An empty variable counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.keys(settings.shape).map((name) => [name, valueOf(variableOf(name), environment)]);
  const { data, error } = settings.safeParse(Object.fromEntries(given), {
    error: ({ input }) => (Number.isNaN(input) ? 'Must be a number' : undefined),
  });
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `${variableOf(String(path[0]))}: ${message}`).join('; '));
  return data;
}

export function requireSettings<Name extends keyof Settings>(
  given: Settings,
  names: Name[],
): asserts given is Settings & Required<Pick<Settings, Name>> {
  const missing = names.filter((name) => given[name] === undefined);
  if (missing.length > 0)
    throw new Error(`Set ${missing.map(variableOf).join(', ')}: a single service makes up none of them`);
}

export function localUrl({ host, port }: Settings): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

export function toConfig(given: Settings, encryptionKey: string): Config {
  return { ...given, encryptionKey, publicUrl: given.publicUrl ?? localUrl(given) };
}
