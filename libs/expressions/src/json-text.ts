export type Quote = '"' | "'";

const NEEDS_A_LOOK = /["\\\p{Cc}]/u;
const BEFORE_A_STRING = new Set(['{', '[', ',', ':']);

/** For the gap after each text of a JSON template: the quotation mark of the string that it lies in, if any. */
export function quotesAfter(texts: string[]): (Quote | undefined)[] {
  let open: Quote | undefined;
  return texts.map((text) => {
    let previous = '';
    for (let at = 0; at < text.length; at++) {
      const char = text[at]!;
      if (open) {
        if (char === '\\') at++;
        else if (char === open) open = undefined;
      } else if (char === '"' || (char === "'" && BEFORE_A_STRING.has(previous))) {
        open = char;
      }
      if (char > ' ') previous = char;
    }
    return open;
  });
}

/** Keeps text inside its string. Text that is valid there stays as it is, as workflows often escape it themselves. */
export function escapeBetween(quote: Quote, text: string): string {
  const escaped = isValidInString(text) ? text : JSON.stringify(text).slice(1, -1);
  return quote === "'" ? escaped.replaceAll("'", '\\u0027') : escaped;
}

function isValidInString(text: string): boolean {
  if (!NEEDS_A_LOOK.test(text)) return true;
  try {
    JSON.parse(`"${text}"`);
    return true;
  } catch {
    return false;
  }
}
