import type { Condition, Property } from '../description.ts';

export function isExpression(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith('=');
}

const namesakes = new WeakMap<Property[], Map<string, Property[]>>();

/** The properties and given values at one level of a node's parameters. */
export class Level {
  /** Several properties may share a name. */
  readonly byName: ReadonlyMap<string, Property[]>;
  readonly #shown = new Map<string, Property | undefined>();
  readonly #top: Level;

  constructor(
    readonly properties: Property[],
    readonly given: Record<string, unknown>,
    readonly version: number,
    top?: Level,
  ) {
    this.#top = top ?? this;
    if (!namesakes.has(properties))
      namesakes.set(
        properties,
        Map.groupBy(properties, ({ name }) => name),
      );
    this.byName = namesakes.get(properties)!;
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
        this.byName.get(name)?.find((property) => this.#isShown(property)),
      );
    }
    return this.#shown.get(name);
  }

  #isShown({ displayOptions }: Property): boolean {
    const { show, hide } = displayOptions ?? {};
    for (const key in show) {
      const value = this.#valueOf(key);
      // What an expression will give is not known yet, so all that depends on it is kept.
      if (!isExpression(value) && !meetsAny(value, show[key]!)) return false;
    }
    for (const key in hide) if (meetsAny(this.#valueOf(key), hide[key]!)) return false;
    return true;
  }

  #valueOf(key: string): unknown {
    if (key === '@version') return this.version;
    if (key.startsWith('/')) return this.#top.#valueOf(key.slice(1));
    const property = this.shown(key);
    return property && (this.given[key] ?? property.default);
  }
}

function meetsAny(value: unknown, conditions: Condition[]): boolean {
  if (Array.isArray(value)) return value.some((each) => meetsAny(each, conditions));
  return conditions.some((condition) => meets(value, condition));
}

function meets(value: unknown, condition: Condition): boolean {
  if (typeof condition !== 'object') return value === condition;
  const { gte = -Infinity, gt = -Infinity, lte = Infinity, lt = Infinity } = condition._cnd;
  return typeof value === 'number' && value >= gte && value > gt && value <= lte && value < lt;
}
