/** `$('Name')`, `$items('Name')`, `$node['Name']` and `$node.Name`, and the same with `_` as Python has them. */
const REFERENCE =
  /((?<![\w$])[$_](?:items)?\(\s*|(?<![\w$])[$_]node\[\s*)(['"`])((?:\\.|(?!\2)[^\\\n])*)\2|\$node\.([\w$]+)/g;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

const quoted = (name: string, quote: string): string =>
  quote + name.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;

function renameInText(text: string, names: ReadonlyMap<string, string>): string {
  return text.replace(REFERENCE, (whole, opening: string, quote: string, escaped: string, bare: string | undefined) => {
    const name = names.get(bare ?? escaped.replace(/\\(.)/g, '$1'));
    if (name === undefined) return whole;
    if (bare === undefined) return opening + quoted(name, quote);
    return IDENTIFIER.test(name) ? `$node.${name}` : `$node[${quoted(name, '"')}]`;
  });
}

/** Parameters in which each mention of a node goes by its new name. What does not change keeps its identity. */
export function renameReferences<T>(value: T, names: ReadonlyMap<string, string>): T {
  if (typeof value === 'string') return renameInText(value, names) as T;
  if (typeof value !== 'object' || value === null) return value;
  const before = Object.entries(value);
  const after = before.map(([key, each]): [string, unknown] => [key, renameReferences(each, names)]);
  if (after.every(([, each], index) => each === before[index]![1])) return value;
  return (Array.isArray(value) ? after.map(([, each]) => each) : Object.fromEntries(after)) as T;
}
