import {
  Draft,
  fieldNames,
  type Item,
  type Json,
  type JsonObject,
  NodeError,
  readField,
  setOwn,
} from '@millrace/node-kit';
import type { SplitOutParameters } from './description.ts';

const FILES = '$binary';

/** Splits items by one set of parameters. */
export class Splitter {
  readonly #fields: string[];
  readonly #keys: string[];
  readonly #selected: string[];
  readonly #dotNotation: boolean;
  /** Whether an element that is an object is the item itself. */
  readonly #unwraps: boolean;

  constructor(readonly parameters: SplitOutParameters) {
    const { fieldToSplitOut, include, fieldsToInclude, options } = parameters;
    const destinations = fieldNames(options.destinationFieldName);
    this.#fields = fieldNames(fieldToSplitOut).map((name) => name.replace(/^\$json\./, ''));
    this.#keys = destinations.length > 0 ? destinations : this.#fields;
    this.#selected = include === 'selectedOtherFields' ? fieldNames(fieldsToInclude) : [];
    this.#dotNotation = !options.disableDotNotation;
    this.#unwraps = this.#fields.length === 1 && include === 'noOtherFields' && destinations.length === 0;

    if (this.#keys.length !== this.#fields.length) {
      throw new NodeError(`Give one destination name for each of the ${this.#fields.length} fields, or none`, {
        parameter: 'options.destinationFieldName',
      });
    }
    if (include === 'selectedOtherFields' && this.#selected.length === 0) {
      throw new NodeError('Name the other fields to include', { parameter: 'fieldsToInclude' });
    }
  }

  /** Adds the parts of one item to `output`. */
  split({ json, binary }: Item, pairedItem: number, output: Item[]): void {
    const lists = this.#fields.map((name) =>
      name === FILES ? [] : elementsOf(readField(json, name, this.#dotNotation)),
    );
    const files = binary && this.#fields.includes(FILES) ? Object.entries(binary) : [];
    const count = Math.max(files.length, ...lists.map((list) => list.length));
    const others = this.parameters.include === 'allOtherFields' ? this.#otherFields(json) : undefined;
    const keptFiles = this.parameters.options.includeBinary ? binary : undefined;

    for (let index = 0; index < count; index++) {
      const item: Item = { json: this.#part(lists, index, json, others), pairedItem };
      const file = files[index];
      if (file) item.binary = Object.fromEntries([file]);
      else if (keptFiles) item.binary = keptFiles;
      output.push(item);
    }
  }

  #part(lists: Json[][], index: number, source: JsonObject, others: JsonObject | undefined): JsonObject {
    const first = lists[0]?.[index];
    if (this.#unwraps && typeof first === 'object' && first !== null) {
      return Array.isArray(first) ? Object.fromEntries(first.entries()) : first;
    }
    const part = { ...others };
    lists.forEach((list, at) => {
      if (index < list.length) setOwn(part, this.#keys[at]!, list[index]!);
    });
    for (const name of this.#selected) {
      const value = readField(source, name, this.#dotNotation);
      if (value !== undefined) setOwn(part, name, value);
    }
    return part;
  }

  #otherFields(json: JsonObject): JsonObject {
    const draft = new Draft(json, this.#dotNotation);
    for (const name of this.#fields) draft.remove(name);
    return draft.json;
  }
}

function elementsOf(value: Json | undefined): Json[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value;
  return typeof value === 'object' && value !== null ? Object.values(value) : [value];
}
