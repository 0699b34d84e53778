import { hash } from 'node:crypto';
import { asItem, type PreparedWorkflow, Shelf } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import type { Item } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { newDates, overwrite } from '../documents.ts';
import { Executions } from '../executions/executions.ts';
import { eventIn } from '../executions/history.ts';
import type { SampleBody } from './schemas.ts';

const MOST_SAMPLES = 100;
/** Characters of JSON. */
const LARGEST_SAMPLE = 1024 * 1024;

/** Under the id `<workflow>/<digest of node and name>`. */
interface SampleDocument {
  nodeId: string;
  name: string;
  createdAt: string;
  /** The trigger's output that has the items. */
  output: number;
  items: Item[];
}

export interface SampleView extends Pick<SampleDocument, 'name' | 'createdAt' | 'items'> {
  node: string;
}

function nodeIdOf({ graph }: PreparedWorkflow, node: string): string {
  if (!graph.has(node)) throw new ApiError(404, 'not_found', `The draft has no node named "${node}"`);
  return graph.node(node).id!;
}

function idOf(workflow: PreparedWorkflow, node: string, name: string): string {
  return `${workflow.snapshot.workflowId}/${hash('sha256', JSON.stringify([nodeIdOf(workflow, node), name]), 'base64url')}`;
}

/** Named events for a draft's triggers. They go by the node's id, so they outlast its renaming. */
@Injectable()
export class Samples {
  readonly #shelf: Shelf<SampleDocument>;

  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
  ) {
    this.#shelf = new Shelf(storage.documents, 'sample');
  }

  /** Oldest first. */
  async list({ snapshot }: PreparedWorkflow): Promise<SampleView[]> {
    const names = new Map(snapshot.nodes.map(({ id, name }) => [id, name]));
    const all = await Array.fromAsync(this.#shelf.scan({ prefix: `${snapshot.workflowId}/` }), ({ value }) => value);
    return all
      .filter(({ nodeId }) => names.has(nodeId))
      .map(({ nodeId, name, createdAt, items }) => ({ node: names.get(nodeId)!, name, createdAt, items }))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  async outputsOf(workflow: PreparedWorkflow, node: string, name: string): Promise<Item[][]> {
    const sample = (await this.#shelf.get(idOf(workflow, node, name)))?.value;
    if (!sample) throw new ApiError(404, 'not_found', `"${node}" has no sample named "${name}"`);
    return [...Array.from({ length: sample.output }, (): Item[] => []), sample.items];
  }

  async save(workflow: PreparedWorkflow, node: string, name: string, body: SampleBody): Promise<SampleView> {
    const id = idOf(workflow, node, name);
    const outputs = 'items' in body ? [body.items] : await this.#eventOf(body.executionId);
    const output = Math.max(
      0,
      outputs.findIndex((items) => items.length > 0),
    );
    const sample = { name, createdAt: newDates().createdAt, items: outputs[output]!.map(asItem) };
    if (JSON.stringify(sample.items).length > LARGEST_SAMPLE)
      throw new ApiError(413, 'too_large', `A sample can have up to ${LARGEST_SAMPLE / 1024 / 1024} MiB of JSON`);
    if (!(await this.#shelf.get(id)) && (await this.list(workflow)).length >= MOST_SAMPLES)
      throw new ApiError(409, 'too_many', `A workflow can have up to ${MOST_SAMPLES} samples. Delete one first`);
    await overwrite(this.#shelf, id, { ...sample, nodeId: nodeIdOf(workflow, node), output });
    return { node, ...sample };
  }

  async remove(workflow: PreparedWorkflow, node: string, name: string): Promise<void> {
    await this.#shelf.remove(idOf(workflow, node, name));
  }

  async #eventOf(id: string): Promise<Item[][]> {
    await this.executions.get(id);
    const outputs = await eventIn((await this.storage.record(id, 0))!, this.storage);
    if (outputs.length === 0) throw new ApiError(400, 'invalid', `The execution ${id} did not begin with an event`);
    return outputs;
  }
}
