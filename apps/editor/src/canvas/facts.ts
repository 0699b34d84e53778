import type { WorkflowNode } from '@millrace/workflow';
import { createStore } from 'zustand';
import { api, ApiError } from '../api/client.ts';
import type { Facts, List } from '../api/types.ts';
import { isNote } from '../draft/draft.ts';

const QUIET_MS = 150;
const RETRY_MS = 2000;

/** By node id. */
export type FactsById = ReadonlyMap<string | undefined, Facts>;

const signatures = new WeakMap<WorkflowNode, string>();

function signatureOf(node: WorkflowNode): string {
  const { position: _position, name: _name, ...rest } = node;
  return signatures.get(node) ?? signatures.set(node, JSON.stringify(rest)).get(node)!;
}

/** Asks the server what follows from nodes' parameters. A node keeps its old facts until the new ones have come. */
export class FactBook {
  readonly store = createStore<FactsById>(() => new Map());
  readonly #asked = new Map<string | undefined, string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  of(node: WorkflowNode): Facts | undefined {
    return this.store.getState().get(node.id);
  }

  learnSoon(nodes: WorkflowNode[], ms = QUIET_MS): void {
    clearTimeout(this.#timer);
    const retry = (error: unknown): void => {
      if (error instanceof ApiError && error.isPassing) this.learnSoon(nodes, RETRY_MS);
    };
    this.#timer = setTimeout(() => this.learn(nodes).catch(retry), ms);
  }

  async learn(all: WorkflowNode[]): Promise<void> {
    const nodes = all.filter((node) => !isNote(node) && this.#asked.get(node.id) !== signatureOf(node));
    if (nodes.length === 0) return;
    const { data } = await api.post<List<Facts>>('/node-types/inspect', { nodes });
    for (const node of nodes) this.#asked.set(node.id, signatureOf(node));
    const learnt = nodes.map(({ id }, index) => [id, data[index]!] as const);
    this.store.setState((known) => new Map([...known, ...learnt]), true);
  }
}
