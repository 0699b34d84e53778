import { fieldNames, type Item, type Json, type JsonObject, NodeError, readField, setOwn } from '@millrace/node-kit';
import { aggregateValues, plainName, resultName, textOf } from './aggregations.ts';
import type { SummarizeParameters, Summary } from './description.ts';

type GroupKey = string | number | boolean | null | undefined;

/** Summarizes one list of items. Groups nest in the order of the fields, each level in order of first appearance. */
export class Summarizer {
  readonly #summaries: [name: string, summary: Summary][];
  readonly #groupFields: string[];
  readonly #options: SummarizeParameters['options'];

  constructor(
    private readonly items: Item[],
    { fieldsToSummarize, fieldsToSplitBy, options }: SummarizeParameters,
    private readonly version: number,
  ) {
    const summaries = (fieldsToSummarize.values ?? []).filter(({ field }) => field !== '');
    if (summaries.length === 0) {
      throw new NodeError('Name at least one field to summarize', { parameter: 'fieldsToSummarize' });
    }
    this.#summaries = summaries.map((summary) => [resultName(summary), summary]);
    this.#groupFields = fieldNames(fieldsToSplitBy);
    this.#options = options;
  }

  /** A field to summarize that no item has. */
  absentField(): string | undefined {
    const fields = this.#summaries.map(([, { field }]) => field);
    return fields.find((field) => this.items.every((_, index) => this.#read(index, field) === undefined));
  }

  summarize(): Item[] {
    const all = [...this.items.keys()];
    if (this.#options.outputFormat !== 'singleItem') return this.#rows(all, 0);
    return [{ json: this.#tree(all, 0), pairedItem: all.map((item) => ({ item })) }];
  }

  #rows(indexes: number[], depth: number): Item[] {
    const field = this.#groupFields[depth];
    if (field === undefined) return [{ json: this.#results(indexes), pairedItem: indexes.map((item) => ({ item })) }];
    const name = plainName(field);
    return [...this.#groups(indexes, field, this.version === 1)].flatMap(([key, members]) => {
      const rows = this.#rows(members, depth + 1);
      if (key !== undefined) for (const { json } of rows) setOwn(json, name, key);
      return rows;
    });
  }

  #tree(indexes: number[], depth: number): JsonObject {
    const field = this.#groupFields[depth];
    if (field === undefined) return this.#results(indexes);
    // The keys of an object are text, so 1 and "1" must be one group here or one would overwrite the other.
    const groups = [...this.#groups(indexes, field, true)];
    return Object.fromEntries(groups.map(([key, members]) => [String(key), this.#tree(members, depth + 1)]));
  }

  #groups(indexes: number[], field: string, asText: boolean): Map<GroupKey, number[]> {
    const hasGroup = (index: number): boolean => {
      const value = this.#read(index, field);
      return value === 0 || Boolean(value);
    };
    return Map.groupBy(this.#options.skipEmptySplitFields ? indexes.filter(hasGroup) : indexes, (index) => {
      const value = this.#read(index, field);
      return asText || (typeof value === 'object' && value !== null) ? textOf(value) : value;
    });
  }

  #results(indexes: number[]): JsonObject {
    const results: JsonObject = {};
    for (const [name, summary] of this.#summaries) {
      const values = indexes.map((index) => this.#read(index, summary.field));
      results[name] = aggregateValues(values, summary);
    }
    return results;
  }

  #read(index: number, field: string): Json | undefined {
    return readField(this.items[index]!.json, field, !this.#options.disableDotNotation);
  }
}
