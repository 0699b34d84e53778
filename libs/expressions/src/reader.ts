import { type Item, type JsonObject, linksOf, relink } from '@millrace/workflow';
import type { RunFacts, RunScope } from './run-scope.ts';

type Forwarded = 'isExecuted' | 'latestRunIndex' | 'nodeContext' | 'nodeParameters' | 'resumeUrl' | 'variables';

/**
 * What variables are made of. Unlike `RunScope` it can be asked for a single item, so that the sandbox fetches no
 * more than an expression reads. A position of -1 is the last.
 */
export interface Reader extends Pick<
  RunScope,
  Forwarded | 'facts' | 'output' | 'linkedItem' | 'customData' | 'setCustomData'
> {
  json(position: number): JsonObject | undefined;
  input(): Item[];
  inputAt(position: number): Item | undefined;
  outputAt(node: string, position: number, output?: number, run?: number): Item | undefined;
}

// An effect evaluates its parameters item by item, and must not pay for a whole list each time.
const shownInputs = new WeakMap<Item[], Item[]>();
const shownOutputs = new WeakMap<Item[], Item[]>();

/** Shows items as user code knows them: an input item links to itself, and no link names a place in the journal. */
export class ScopeReader implements Reader {
  constructor(
    private readonly scope: RunScope,
    /** In place of the scope's first input. */
    private items?: Item[],
  ) {}

  get facts(): RunFacts {
    return this.scope.facts;
  }

  json(position: number): JsonObject | undefined {
    return this.storedInput()[position]?.json;
  }

  input(): Item[] {
    return showAll(this.storedInput(), shownInputs, showInput);
  }

  inputAt(position: number): Item | undefined {
    const items = this.storedInput();
    const index = position < 0 ? items.length + position : position;
    return items[index] && showInput(items[index], index);
  }

  output(node: string, output?: number, run?: number): Item[] {
    return showAll(this.scope.output(node, output, run), shownOutputs, showOutput);
  }

  outputAt(node: string, position: number, output?: number, run?: number): Item | undefined {
    const item = this.scope.output(node, output, run).at(position);
    return item && showOutput(item);
  }

  linkedItem(node: string, itemIndex: number): Item | undefined {
    const item = this.scope.linkedItem(node, itemIndex);
    return item && showOutput(item);
  }

  isExecuted(node: string): boolean {
    return this.scope.isExecuted(node);
  }

  latestRunIndex(node: string): number {
    return this.scope.latestRunIndex(node);
  }

  nodeContext(node: string): JsonObject {
    return this.scope.nodeContext(node);
  }

  nodeParameters(node: string): JsonObject {
    return this.scope.nodeParameters(node);
  }

  resumeUrl(): string {
    return this.scope.resumeUrl();
  }

  variables(): Record<string, string> {
    return this.scope.variables();
  }

  customData(): Record<string, string> {
    return this.scope.customData();
  }

  setCustomData(key: string, value: string): void {
    this.scope.setCustomData(key, value);
  }

  private storedInput(): Item[] {
    return (this.items ??= this.scope.input());
  }
}

function showAll(items: Item[], cache: WeakMap<Item[], Item[]>, show: (item: Item, index: number) => Item): Item[] {
  let shown = cache.get(items);
  if (!shown) cache.set(items, (shown = items.map(show)));
  return shown;
}

function showInput(item: Item, index: number): Item {
  return relink(item, { item: index });
}

function showOutput(item: Item): Item {
  const { pairedItem } = item;
  if (pairedItem === undefined) return item;
  if (typeof pairedItem === 'number') return relink(item, { item: pairedItem });
  const links = linksOf(item).map((link) =>
    link.input ? { item: link.item, input: link.input } : { item: link.item },
  );
  return relink(item, Array.isArray(pairedItem) ? links : links[0]);
}
