import type { Reader, RunFacts } from '@millrace/expressions/guest';
import type { Item, JsonObject } from '@millrace/workflow';
import { type Answer, valueOf } from '../answer.ts';
import { LARGEST_WINDOW, type Reads } from '../calls.ts';
import type { CodeWork } from '../protocol.ts';
import { read } from './host.ts';

/** Items by position. Each miss fetches twice as many as the last, so that n items cost far fewer than n calls. */
class Positions {
  readonly known = new Map<number, Answer>();
  #window = 1;

  constructor(private readonly fetch: (first: number, count: number) => Answer[]) {}

  at(position: number): Item | undefined {
    if (!this.known.has(position)) {
      this.fetch(position, position < 0 ? 1 : this.#window).forEach((answer, offset) => {
        if (!this.known.has(position + offset)) this.known.set(position + offset, answer);
      });
      this.#window = Math.min(this.#window * 2, LARGEST_WINDOW);
    }
    return valueOf(this.known.get(position)!) as Item | undefined;
  }
}

/** Reads a node run from inside the isolate, asking for nothing twice. */
export class RemoteReader implements Reader {
  readonly facts: RunFacts;
  #input: Item[] | undefined;
  readonly #values = new Map<string, unknown>();
  readonly #positions = new Map<string, Positions>();

  constructor({ facts, input: { items, at } }: Pick<CodeWork, 'facts' | 'input'>) {
    this.facts = facts;
    if (at) at.forEach((index, nth) => this.#inputs().known.set(index, { value: items[nth] ?? undefined }));
    else this.#input = items;
  }

  json(position: number): JsonObject | undefined {
    return this.inputAt(position)?.json;
  }

  input(): Item[] {
    // An item that the script holds already stays the same object.
    return (this.#input ??= read('input').map(
      (item, index) => (this.#inputs().known.get(index)?.value as Item) ?? item,
    ));
  }

  inputAt(position: number): Item | undefined {
    if (this.#input) return this.#input.at(position);
    return this.#inputs().at(position < 0 ? this.#once('inputCount') + position : position);
  }

  output(node: string, output?: number, run?: number): Item[] {
    return this.#once('output', node, output, run);
  }

  outputAt(node: string, position: number, output?: number, run?: number): Item | undefined {
    const fetch = (first: number, count: number): Answer[] => read('outputsAt', first, count, node, output, run);
    return this.#list(`output:${output}:${run}:${node}`, fetch).at(position);
  }

  linkedItem(node: string, itemIndex: number): Item | undefined {
    return this.#list(`linked:${node}`, (first, count) => read('linkedItems', first, count, node)).at(itemIndex);
  }

  isExecuted(node: string): boolean {
    return this.#once('isExecuted', node);
  }

  latestRunIndex(node: string): number {
    return this.#once('latestRunIndex', node);
  }

  nodeContext(node: string): JsonObject {
    return this.#once('nodeContext', node);
  }

  nodeParameters(node: string): JsonObject {
    return this.#once('nodeParameters', node);
  }

  resumeUrl(): string {
    return this.#once('resumeUrl');
  }

  variables(): Record<string, string> {
    return this.#once('variables');
  }

  customData(): Record<string, string> {
    return read('customData');
  }

  setCustomData(key: string, value: string): void {
    read('setCustomData', key, value);
  }

  #inputs(): Positions {
    return this.#list('input', (first, count) => read('inputsAt', first, count));
  }

  #list(key: string, fetch: (first: number, count: number) => Answer[]): Positions {
    let positions = this.#positions.get(key);
    if (!positions) this.#positions.set(key, (positions = new Positions(fetch)));
    return positions;
  }

  #once<Name extends keyof Reads>(name: Name, ...args: Parameters<Reads[Name]>): ReturnType<Reads[Name]> {
    const key = JSON.stringify([name, args]);
    if (!this.#values.has(key)) this.#values.set(key, read(name, ...args));
    return this.#values.get(key) as ReturnType<Reads[Name]>;
  }
}
