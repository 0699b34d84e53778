import { type Item, type JsonObject, NodeError } from '@millrace/workflow';
import type { Reader } from '../reader.ts';

/** A variable that loads each of its fields when it is read. Its own state is private, as user code holds it. */
export abstract class View {}

/** `$input` */
export class InputView extends View {
  readonly #reader: Reader;
  readonly #index: number;

  constructor(reader: Reader, index: number) {
    super();
    this.#reader = reader;
    this.#index = index;
  }

  get item(): Item | undefined {
    return this.#reader.inputAt(this.#index);
  }

  get params(): JsonObject {
    return this.#reader.nodeParameters(this.#reader.facts.prevNode.name);
  }

  get context(): JsonObject {
    return this.#reader.nodeContext(this.#reader.facts.prevNode.name);
  }

  first(): Item | undefined {
    return this.#reader.inputAt(0);
  }

  last(): Item | undefined {
    return this.#reader.inputAt(-1);
  }

  all(): Item[] {
    return this.#reader.input();
  }
}

/** `$('Node')` */
export class NodeView extends View {
  readonly #reader: Reader;
  readonly #index: number;
  readonly #node: string;
  readonly #isExecuted: boolean;

  constructor(reader: Reader, index: number, node: unknown) {
    super();
    if (typeof node !== 'string') throw new NodeError('$() needs the name of a node');
    this.#reader = reader;
    this.#index = index;
    this.#node = node;
    // Asked at once, as it is what fails for a name that no node has.
    this.#isExecuted = reader.isExecuted(node);
  }

  get isExecuted(): boolean {
    return this.#isExecuted;
  }

  get item(): Item | undefined {
    return this.#reader.linkedItem(this.#node, this.#index);
  }

  get params(): JsonObject {
    return this.#reader.nodeParameters(this.#node);
  }

  get context(): JsonObject {
    return this.#reader.nodeContext(this.#node);
  }

  pairedItem(index?: unknown): Item | undefined {
    return this.itemMatching(index ?? this.#index);
  }

  itemMatching(index: unknown): Item | undefined {
    return this.#reader.linkedItem(this.#node, toIndex(index, 'item'));
  }

  first(output?: unknown, run?: unknown): Item | undefined {
    return this.#reader.outputAt(this.#node, 0, toOutput(output), toRun(run));
  }

  last(output?: unknown, run?: unknown): Item | undefined {
    return this.#reader.outputAt(this.#node, -1, toOutput(output), toRun(run));
  }

  all(output?: unknown, run?: unknown): Item[] {
    return this.#reader.output(this.#node, toOutput(output), toRun(run));
  }
}

/** `$node['Node']`, which goes by position and not by link. */
export class PositionView extends View {
  readonly #reader: Reader;
  readonly #index: number;
  readonly #node: string;

  constructor(reader: Reader, index: number, node: string) {
    super();
    this.#reader = reader;
    this.#index = index;
    this.#node = node;
    reader.isExecuted(node);
  }

  get json(): JsonObject {
    return this.#item().json;
  }

  get data(): JsonObject {
    return this.json;
  }

  get binary(): Item['binary'] {
    return this.#item().binary ?? {};
  }

  get parameter(): JsonObject {
    return this.#reader.nodeParameters(this.#node);
  }

  get context(): JsonObject {
    return this.#reader.nodeContext(this.#node);
  }

  get runIndex(): number {
    return this.#reader.latestRunIndex(this.#node);
  }

  toJSON(): Pick<PositionView, 'binary' | 'data' | 'json'> {
    const { binary, data, json } = this;
    return { binary, data, json };
  }

  #item(): Item {
    const item = this.#reader.outputAt(this.#node, this.#index);
    if (item) return item;
    throw new NodeError(`The node "${this.#node}" has no item at position ${this.#index}`, {
      description: `$node reads by position. Use $('${this.#node}').item or $('${this.#node}').first().`,
    });
  }
}

export function toIndex(value: unknown, of: string): number {
  const index = typeof value === 'string' ? Number(value) : value;
  if (typeof index === 'number' && Number.isInteger(index) && index >= 0) return index;
  throw new NodeError(`The ${of} index must be a whole number from 0`);
}

export function toOutput(value: unknown): number | undefined {
  return value === undefined || value === null ? undefined : toIndex(value, 'output');
}

export function toRun(value: unknown): number | undefined {
  return value === undefined || value === null || value === -1 ? undefined : toIndex(value, 'run');
}
