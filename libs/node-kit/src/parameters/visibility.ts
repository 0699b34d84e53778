import type { Condition, Property } from '../description.ts';

export function isExpression(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith('=');
}

/** The properties and given values at one level of a node's parameters. */
export class Level {
  readonly #shown = new Map<string, Property | undefined>();
  readonly #top: Level;

  constructor(
    readonly properties: Property[],
    readonly given: Record<string, unknown>,
    readonly version: number,
    top?: Level,
  ) {
    this.#top = top ?? this;
  }

  below(properties: Property[], given: Record<string, unknown>): Level {
    return new Level(properties, given, this.version, this.#top);
  }

  /** The property of this name that the editor would show. */
  shown(name: string): Property | undefined {
    if (!this.#shown.has(name)) {
      // Set first, so that properties that depend on each other come out hidden instead of recursing.
      this.#shown.set(name, undefined);
      this.#shown.set(
        name,
        this.properties.find((property) => property.name === name && this.#isShown(property)),
      );
    }
    return this.#shown.get(name);
  }

  #isShown({ displayOptions: { show = {}, hide = {} } = {} }: Property): boolean {
    const has = ([key, conditions]: [string, Condition[]]): boolean =>
      [this.#valueOf(key)].flat().some((value) => conditions.some((condition) => meets(value, condition)));
    // What an expression will give is not known yet, so all that depends on it is kept.
    const mayHave = (entry: [string, Condition[]]): boolean => isExpression(this.#valueOf(entry[0])) || has(entry);
    return Object.entries(show).every(mayHave) && !Object.entries(hide).some(has);
  }

  #valueOf(key: string): unknown {
    if (key === '@version') return this.version;
    if (key.startsWith('/')) return this.#top.#valueOf(key.slice(1));
    const property = this.shown(key);
    return property && (this.given[key] ?? property.default);
  }
}

function meets(value: unknown, condition: Condition): boolean {
  if (typeof condition !== 'object') return value === condition;
  const { gte = -Infinity, gt = -Infinity, lte = Infinity, lt = Infinity } = condition._cnd;
  return typeof value === 'number' && value >= gte && value > gt && value <= lte && value < lt;
}
