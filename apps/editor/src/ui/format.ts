const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const dayOfYear = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const number = (value: number): string => whole.format(value);
export const compact = (value: number): string => short.format(value);
export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const time = (at: string | number): string => clock.format(new Date(at));
export const date = (at: string | number): string => dayOfYear.format(new Date(at));

export function moment(at: string | number): string {
  const then = new Date(at);
  return `${(then.getFullYear() === new Date().getFullYear() ? day : dayOfYear).format(then)}, ${time(at)}`;
}

function scaled(value: number, units: [size: number, name: string][]): string {
  const [size, name] = units.findLast(([each]) => value >= each) ?? units[0]!;
  return `${Number((value / size).toFixed(value / size < 10 ? 1 : 0))} ${name}`;
}

export function duration(ms: number): string {
  return scaled(ms, [
    [1, 'ms'],
    [1000, 's'],
    [60_000, 'min'],
    [3_600_000, 'h'],
    [86_400_000, 'd'],
  ]);
}

export function bytes(size: number): string {
  return scaled(size, [
    [1, 'B'],
    [1e3, 'kB'],
    [1e6, 'MB'],
    [1e9, 'GB'],
  ]);
}

/** `accessTokenUrl` becomes `Access token URL`. */
export function words(name: string): string {
  const spaced = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replaceAll(/[_-]/g, ' ')
    .toLowerCase();
  const text = spaced.replace(/\b(url|id|api|ssl|json|hmac|ca|tls|uri)\b/g, (word) => word.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A value as one line of text, cut at `limit` characters. */
export function brief(value: unknown, limit = 200): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}
