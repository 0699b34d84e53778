import { createStore, type StoreApi } from 'zustand';
import type { Draft } from './draft.ts';

const MOST_STEPS = 200;
/** Edits of one thing that follow each other this closely are undone together. */
const ONE_STEP_MS = 1500;

interface State {
  draft: Draft;
  past: Draft[];
  future: Draft[];
}

/** The draft on the canvas, with the way back and forth. */
export class History {
  readonly store: StoreApi<State>;
  #last: { subject?: string; at: number } = { at: 0 };

  constructor(draft: Draft) {
    this.store = createStore<State>(() => ({ draft, past: [], future: [] }));
  }

  get draft(): Draft {
    return this.store.getState().draft;
  }

  edit(change: (draft: Draft) => Draft, subject?: string): void {
    const { draft, past } = this.store.getState();
    const changed = change(draft);
    if (changed === draft) return;
    const goesOn = subject !== undefined && subject === this.#last.subject && Date.now() - this.#last.at < ONE_STEP_MS;
    this.#last = { subject, at: Date.now() };
    this.store.setState({ draft: changed, past: goesOn ? past : [...past.slice(-MOST_STEPS), draft], future: [] });
  }

  undo(): void {
    const { draft, past, future } = this.store.getState();
    if (past.length > 0) this.#jump({ draft: past.at(-1)!, past: past.slice(0, -1), future: [draft, ...future] });
  }

  redo(): void {
    const { draft, past, future } = this.store.getState();
    if (future.length > 0) this.#jump({ draft: future[0]!, past: [...past, draft], future: future.slice(1) });
  }

  /** For someone else's draft: undoing past it would overwrite their work. */
  restart(draft: Draft): void {
    this.#jump({ draft, past: [], future: [] });
  }

  #jump(state: State): void {
    this.#last = { at: 0 };
    this.store.setState(state);
  }
}
