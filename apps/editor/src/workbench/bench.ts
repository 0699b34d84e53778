import type { Results } from '@millrace/partial-runs';
import { Graph, type WorkflowNode } from '@millrace/workflow';
import { createContext, use } from 'react';
import { createStore, useStore } from 'zustand';
import { useSession } from '../access/session.ts';
import { api } from '../api/client.ts';
import type { Workflow } from '../api/types.ts';
import { FactBook } from '../canvas/facts.ts';
import { type Draft, draftOf, EMPTY_DRAFT } from '../draft/draft.ts';
import { History } from '../draft/history.ts';
import { Saver } from '../draft/saver.ts';
import { Stash } from '../draft/stash.ts';
import { ManualRuns } from '../runs/manual-runs.ts';

/** What is being looked at. None of it is saved. */
interface View {
  /** Node names. */
  selected: readonly string[];
  /** The id of the node whose panel is open, which outlasts a new name. */
  open?: string;
  /** Which run of that node is shown. */
  runIndex?: number;
  /** The name of the trigger that a full run starts from. */
  trigger?: string;
  showsLog?: boolean;
  showsFindings?: boolean;
  /** The canvas shows what production did, in place of the manual results. */
  showsProduction?: boolean;
}

/** One workflow, open for editing. */
export class Bench {
  readonly history: History;
  readonly saver: Saver;
  readonly runs: ManualRuns;
  readonly facts = new FactBook();
  readonly view = createStore<View>(() => ({ selected: [] }));

  constructor(stored?: Workflow, results: Results = {}) {
    this.history = new History(stored ? draftOf(stored) : EMPTY_DRAFT);
    this.saver = new Saver(this.history, new Stash(useSession.getState().user!.id), stored);
    this.runs = new ManualRuns(this.history, this.saver, results);
    this.history.store.subscribe(({ draft }) => this.facts.learnSoon(draft.nodes));
  }

  static async open(id: string): Promise<Bench> {
    const [stored, results] = await Promise.all([
      api.get<Workflow>(`/workflows/${id}`),
      api.get<Results>(`/workflows/${id}/results`),
    ]);
    const bench = new Bench(stored, results);
    await bench.facts.learn(stored.nodes);
    return bench;
  }

  get draft(): Draft {
    return this.history.draft;
  }

  get canEdit(): boolean {
    return useSession.getState().scopes.includes('workflows:write') && !this.saver.stored?.isArchived;
  }

  /** The selected nodes that still exist. */
  get selection(): WorkflowNode[] {
    const selected = new Set(this.view.getState().selected);
    return this.draft.nodes.filter(({ name }) => selected.has(name));
  }

  get triggers(): string[] {
    return this.draft.nodes.filter((node) => !node.disabled && this.facts.of(node)?.trigger).map(({ name }) => name);
  }

  node(name: string): WorkflowNode {
    return new Graph(this.draft).node(name);
  }

  edit(change: (draft: Draft) => Draft, subject?: string): void {
    if (this.canEdit) this.history.edit(change, subject);
  }

  /** An open panel follows the selection. */
  readonly select = (selected: string[]): void => {
    if (selected.length === 1 && this.view.getState().open !== undefined) this.open(selected[0]!);
    else this.view.setState({ selected });
  };

  readonly open = (name: string, runIndex?: number): void => {
    this.view.setState({ selected: [name], open: this.node(name).id, runIndex, showsLog: false, showsFindings: false });
  };
}

export const BenchContext = createContext<Bench | undefined>(undefined);

export const useBench = (): Bench => use(BenchContext)!;
export const useDraft = (): Draft => useStore(useBench().history.store, ({ draft }) => draft);
export const useStored = (): Workflow | undefined => useStore(useBench().saver.store, ({ stored }) => stored);
