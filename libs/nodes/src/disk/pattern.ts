// Path patterns are matched without regexes, so that none can stall a process.

import { NodeError } from '@millrace/node-kit';

const MAX_ALTERNATIVES = 256;
const CHOICE = /\{([^{},]*,[^{}]*)\}/;
const CLASS_OR_CHARACTER = /\[[^\]]+\]|./gsu;

/** One pattern for each choice of `{a,b}`. */
export function alternativesOf(pattern: string): string[] {
  const all = [pattern];
  for (let at = 0; at < all.length;) {
    const found = CHOICE.exec(all[at]!);
    if (!found) at++;
    else all.splice(at, 1, ...found[1]!.split(',').map((choice) => found.input.replace(CHOICE, () => choice)));
    if (all.length > MAX_ALTERNATIVES) throw new NodeError(`The pattern has more than ${MAX_ALTERNATIVES} choices`);
  }
  return all;
}

/** Makes brackets stand for themselves. */
export function withPlainBrackets(pattern: string): string {
  return pattern.replaceAll('[', '[[]');
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[[^\]]+\]/.test(pattern);
}

/** `*`, `?` and `[a-z]` stand within a name. */
export function matchesName(pattern: string, name: string): boolean {
  return matchesAll(pattern.match(CLASS_OR_CHARACTER) ?? [], Array.from(name), '*', matchesCharacter);
}

/** `**` stands for any number of folders. */
export function matchesPath(pattern: string, path: string): boolean {
  return matchesAll(pattern.split('/'), path.split('/'), '**', matchesName);
}

function matchesCharacter(token: string, character: string): boolean {
  if (token === '?' || !token.startsWith('[') || token === '[') return token === '?' || token === character;
  const isNegated = /^\[[!^]./.test(token);
  const ranges = token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu);
  return ranges.some(([, first, last = first]) => first! <= character && character <= last!) !== isNegated;
}

/** After a mismatch only the latest star needs to take more, which keeps this quadratic at worst. */
function matchesAll(
  tokens: string[],
  parts: string[],
  star: string,
  matches: (token: string, part: string) => boolean,
): boolean {
  let token = 0;
  let lastStar: { token: number; part: number } | undefined;
  for (let part = 0; part < parts.length;) {
    if (tokens[token] === star) lastStar = { token: ++token, part };
    else if (token < tokens.length && matches(tokens[token]!, parts[part]!)) [token, part] = [token + 1, part + 1];
    else if (lastStar) [token, part] = [lastStar.token, ++lastStar.part];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === star);
}
