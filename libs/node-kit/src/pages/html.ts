/** Text that is markup already. */
export class Html {
  constructor(readonly text: string) {}
}

export type Fragment = Html | string | number | false | undefined | Fragment[];

function write(fragment: Fragment): string {
  if (fragment instanceof Html) return fragment.text;
  if (Array.isArray(fragment)) return fragment.map(write).join('');
  if (fragment === false || fragment === undefined) return '';
  return String(fragment).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every value is text, unless it is `Html`. */
export function markup(parts: TemplateStringsArray, ...values: Fragment[]): Html {
  return new Html(parts.reduce((text, part, at) => text + write(values[at - 1]) + part));
}

/** Leaves out those that are false, empty or undefined. */
export function attributes(all: Record<string, string | boolean | undefined>): Html {
  const written = Object.entries(all).map(([name, value]) =>
    value === true ? markup` ${name}` : value && markup` ${name}="${value}"`,
  );
  return markup`${written}`;
}
