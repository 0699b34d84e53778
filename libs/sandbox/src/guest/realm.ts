import { Settings } from 'luxon';

const globals = globalThis as Record<string, unknown>;

/** Notes the globals as they are now. The function that it gives puts them back so. */
export function rememberGlobals(): () => void {
  const names = Object.getOwnPropertyNames(globals);
  const values = names.map((name) => globals[name]);
  const known = new Set(names);
  return () => {
    for (const name of Object.keys(globals)) if (!known.has(name)) Reflect.deleteProperty(globals, name);
    names.forEach((name, at) => Object.is(globals[name], values[at]) || Reflect.set(globals, name, values[at]));
  };
}

export function useTimezone(timezone: string): void {
  Settings.defaultZone = timezone;
  Settings.defaultLocale = 'en-US';
}
