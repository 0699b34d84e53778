/** There is one more text than codes: each code stands between two texts. */
export interface Split {
  texts: string[];
  codes: string[];
}

/** The first `}}` ends an expression, wherever it stands; without one, the end of the source does. */
export function split(source: string): Split {
  const texts: string[] = [];
  const codes: string[] = [];
  let textStart = 0;
  for (let open = source.indexOf('{{'); open !== -1;) {
    if (isEscaped(source, open)) {
      open = source.indexOf('{{', open + 2);
      continue;
    }
    const close = source.indexOf('}}', open + 2);
    texts.push(source.slice(textStart, open));
    codes.push(source.slice(open + 2, close === -1 ? undefined : close));
    textStart = close === -1 ? source.length : close + 2;
    open = source.indexOf('{{', textStart);
  }
  texts.push(source.slice(textStart));
  return { texts, codes };
}

/** Whether an odd number of backslashes comes before this position. */
function isEscaped(source: string, position: number): boolean {
  let start = position;
  while (source[start - 1] === '\\') start--;
  return (position - start) % 2 === 1;
}
