import { type Delivery, type Graph, type Item, type Link, linksOf, NodeError, relink } from '@millrace/workflow';
import type { Entries, NodeRun } from './entries.ts';

/** One item of one delivery. */
export interface Place {
  delivery: Delivery;
  item: number;
}

/** Links the items that have no link: to the only input, by position when the counts are equal, or a lone one to the first. */
export function inferLinks(outputs: Item[][], inputCount: number): Item[][] {
  const [items] = outputs;
  if (!items || items.every(({ pairedItem }) => pairedItem !== undefined)) return outputs;
  const byPosition = items.length === inputCount;
  if (!byPosition && inputCount !== 1 && items.length !== 1) return outputs;
  const linked = items.map((item, index) =>
    item.pairedItem === undefined ? relink(item, byPosition ? index : 0) : item,
  );
  return outputs.with(0, linked);
}

export function follow(run: NodeRun, { item, input = 0, from }: Link): Place | undefined {
  const delivery = from ?? run.sources[input];
  return delivery ? { delivery, item } : undefined;
}

/** Where an item's first links end: the index of a trigger's item, or none when a link is missing. */
export function firstOrigin(entries: Entries, start: Place): number | undefined {
  for (let place: Place | undefined = start; place;) {
    const run: NodeRun = entries.get('run', place.delivery.run);
    if (run.before === undefined) return place.item;
    const item: Item | undefined = run.outputs[place.delivery.output]?.[place.item];
    const link: Link | undefined = item && linksOf(item)[0];
    place = link && follow(run, link);
  }
  return undefined;
}

/** How far the links from one item have been followed. */
interface Walk {
  place: Place | undefined;
  steps: number;
  found?: Item;
  /** A node on the way whose links were guessed. */
  guessedAt?: string;
}

/** In a cycle the way back grows with every turn, so a walk of this many steps is kept as a shortcut for later ones. */
const LONG_WALK = 64;
const shortcuts = new WeakMap<NodeRun, Map<string, Walk>>();

/** Follows item links back to one node, for `$('Node').item`. Its methods may throw `NotLoaded`. */
export class LinkTracer {
  /** The latest node passed whose links were guessed. */
  guessedAt: string | undefined;
  /** Many items often lead to one that has many links, as after Aggregate and Split Out. */
  readonly #forks = new Map<Item, Item | NodeError | undefined>();
  /** A walk that has to load a record goes on from where it stood. */
  #interrupted: { from: Item | undefined; walk: Walk } | undefined;

  constructor(
    private readonly entries: Entries,
    private readonly graph: Graph,
    private readonly target: string,
  ) {}

  /** None when the item came by a way that does not pass the node. */
  trace(start: Place): Item | undefined {
    const { run, item } = this.#at(start);
    const resumed = item && this.#interrupted?.from === item ? this.#interrupted.walk : undefined;
    const walk = resumed ?? { place: start, steps: 0 };
    this.#interrupted = { from: item, walk };
    while (walk.place) this.#step(walk, walk.place);
    this.#interrupted = undefined;
    if (walk.steps >= LONG_WALK) {
      shortcuts.set(run, (shortcuts.get(run) ?? new Map<string, Walk>()).set(this.#shortcutKey(start), walk));
    }
    this.guessedAt = walk.guessedAt ?? this.guessedAt;
    return walk.found;
  }

  #step(walk: Walk, place: Place): void {
    const { run, item } = this.#at(place);
    const known = shortcuts.get(run)?.get(this.#shortcutKey(place));
    const links = item ? linksOf(item) : [];
    let next: Place | undefined;
    if (run.node === this.target && item) walk.found = item;
    else if (known) Object.assign(walk, { found: known.found, guessedAt: walk.guessedAt ?? known.guessedAt });
    else if (item && links.length > 1) walk.found = this.#traceFork(item, place);
    else if (links[0]) next = follow(run, links[0]);
    else if (this.#leadsFromTarget(run)) throw this.#broken(run);
    if (next && run.linksGuessed) walk.guessedAt ??= run.node;
    walk.place = next;
    walk.steps++;
  }

  #shortcutKey({ delivery, item }: Place): string {
    return `${delivery.output}.${item}.${this.target}`;
  }

  #traceFork(fork: Item, place: Place): Item | undefined {
    if (!this.#forks.has(fork)) this.#forks.set(fork, this.#search(place));
    const result = this.#forks.get(fork);
    if (result instanceof NodeError) throw result;
    return result;
  }

  #search(start: Place): Item | NodeError | undefined {
    const seen = new Set<string>();
    const open = [start];
    let found: Item | undefined;
    let broken: NodeRun | undefined;
    for (const place of open) {
      const key = `${place.delivery.run}.${place.delivery.output}.${place.item}`;
      if (seen.has(key)) continue;
      seen.add(key);
      const { run, item } = this.#at(place);
      if (run.node === this.target && item) {
        if (found) return this.#ambiguous();
        found = item;
      } else if (this.#leadsFromTarget(run)) {
        const links = item ? linksOf(item) : [];
        if (links.length === 0) broken = run;
        for (const link of links) {
          const next = follow(run, link);
          if (next) open.push(next);
        }
      }
    }
    return found ?? (broken && this.#broken(broken));
  }

  #at({ delivery, item }: Place): { run: NodeRun; item: Item | undefined } {
    const run = this.entries.get('run', delivery.run);
    return { run, item: run.outputs[delivery.output]?.[item] };
  }

  #leadsFromTarget({ node }: NodeRun): boolean {
    return this.graph.upstream(node).has(this.target);
  }

  #broken({ node }: NodeRun): NodeError {
    return new NodeError(
      `The item cannot be traced to "${this.target}", because "${node}" did not link it to an input`,
      {
        description: `Set pairedItem in "${node}", or read "${this.target}" with .first(), .last() or .all().`,
      },
    );
  }

  #ambiguous(): NodeError {
    return new NodeError(`The item comes from several items of "${this.target}"`, {
      description: 'Choose one with .first(), .last() or .all()[index].',
    });
  }
}
