import { createStore, type StoreApi } from 'zustand';
import { api, ApiError, request } from '../api/client.ts';
import type { Workflow } from '../api/types.ts';
import { changesOf } from './differences.ts';
import { type Draft, draftOf } from './draft.ts';
import type { History } from './history.ts';
import type { Stash } from './stash.ts';

const QUIET_MS = 600;
const RETRY_MS = 2000;

/**
 * - `waiting`: the server is away or the sign-in has expired, and saving is tried again.
 * - `refused`: the server does not take this draft. The next edit is tried.
 * - `conflict`: someone else has saved `theirs`. Nothing is saved until a person decides.
 */
export type Saving =
  { is: 'saved' | 'saving' | 'waiting' } | { is: 'refused'; error: unknown } | { is: 'conflict'; theirs: Workflow };

interface State {
  /** Absent until a new workflow has its first node. */
  stored?: Workflow;
  saving: Saving;
}

/** Only changed settings are sent, so that saving never undoes a pause or a limit that was set on the overview. */
function changedSettings(base: Draft, draft: Draft): Record<string, unknown> {
  const names = Object.keys({ ...base.settings, ...draft.settings });
  const changed = names.filter((name) => base.settings[name] !== draft.settings[name]);
  const unset = (name: string): unknown => (typeof base.settings[name] === 'string' ? '' : null);
  return Object.fromEntries(changed.map((name) => [name, draft.settings[name] ?? unset(name)]));
}

function differ(a: Draft, b: Draft, settings: string[]): boolean {
  const compared = (draft: Draft): object => ({ ...draft, settings: settings.map((name) => draft.settings[name]) });
  return changesOf(compared(a), compared(b)).length > 0;
}

/** Saves the draft soon after each edit, one call at a time, and never over another person's changes. */
export class Saver {
  readonly store: StoreApi<State>;
  /** The draft as it was last saved or loaded. */
  #base: Draft;
  /** Drafts that were sent since, and that the server may have. */
  readonly #unanswered = new Set<Draft>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly history: History,
    private readonly stash: Stash,
    stored: Workflow | undefined,
  ) {
    this.store = createStore<State>(() => ({ stored, saving: { is: 'saved' } }));
    this.#base = history.draft;
    history.store.subscribe(({ draft }) => draft !== this.#base && this.#saveSoon());
  }

  get stored(): Workflow | undefined {
    return this.store.getState().stored;
  }

  get isSaved(): boolean {
    return this.history.draft === this.#base;
  }

  /** Brings back edits that an earlier visit could not save. Tells whether there were any. */
  recover(): boolean {
    const { draft, base } = this.stash.read(this.stored?.id) ?? {};
    if (!draft || !base) return false;
    const changed = changedSettings(base, draft);
    if (!differ(draft, this.#base, Object.keys(changed))) {
      this.stash.clear();
      return false;
    }
    if (this.stored && differ(base, this.#base, Object.keys(changed)))
      this.#set({ is: 'conflict', theirs: this.stored });
    this.history.edit(({ settings }) => ({ ...draft, settings: { ...settings, ...changed } }));
    return true;
  }

  /** Tells whether the page can be closed without loss. */
  keep(): boolean {
    if (this.isSaved) {
      this.stash.clear();
      return true;
    }
    const { saving, stored } = this.store.getState();
    // A conflict must still be one on the next visit.
    const base = saving.is === 'conflict' ? { ...this.#base, name: '' } : stored ? draftOf(stored) : this.#base;
    return this.stash.write(stored?.id, {
      draft: this.history.draft,
      base: { ...base, settings: this.#base.settings },
    });
  }

  /** Tries once more. What is still unsaved then is left to the next visit. */
  leave(): void {
    this.keep();
    void this.#inTurn(() => this.#save()).then(() => clearTimeout(this.#timer));
  }

  /** Resolves when the server has every edit made so far. */
  async flush(): Promise<Workflow> {
    await this.#inTurn(() => this.#save());
    const { saving, stored } = this.store.getState();
    if (saving.is === 'refused') throw saving.error;
    if (saving.is === 'conflict') throw new Error('Someone else has changed this workflow. Choose which draft to keep');
    if (saving.is === 'waiting') throw new Error('The draft cannot be saved at the moment');
    if (!stored) throw new Error('Add a node first');
    return stored;
  }

  /** Learns what others, or calls that are no edit, have done to the workflow. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.stored || !this.isSaved) return;
      const latest = await api.get<Workflow>(`/workflows/${this.stored.id}`);
      if (!this.isSaved) return;
      if (differ(draftOf(latest), draftOf(this.stored), [])) return this.takeTheirs(latest);
      this.#base = { ...this.#base, settings: latest.settings };
      this.history.store.setState({ draft: this.#base });
      this.store.setState({ stored: latest });
    });
  }

  takeTheirs(theirs: Workflow): void {
    this.#base = draftOf(theirs);
    this.history.restart(this.#base);
    this.store.setState({ stored: theirs, saving: { is: 'saved' } });
    this.stash.clear();
  }

  overwrite(theirs: Workflow): Promise<Workflow> {
    this.#base = { ...this.#base };
    this.store.setState({ stored: theirs, saving: { is: 'saving' } });
    return this.flush();
  }

  #set(saving: Saving): void {
    this.store.setState({ saving });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  #saveSoon(ms = QUIET_MS): void {
    if (this.store.getState().saving.is === 'saved') this.#set({ is: 'saving' });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#inTurn(() => this.#save()), ms);
  }

  async #save(): Promise<void> {
    const { draft } = this.history;
    try {
      if (this.store.getState().saving.is === 'conflict') return;
      if (!this.isSaved && (this.stored || draft.nodes.length > 0)) {
        const stored = this.stored
          ? await this.#put(draft, this.stored)
          : await api.post<Workflow>('/workflows', draft);
        if (!stored) return;
        this.#base = draft;
        this.#unanswered.clear();
        this.store.setState({ stored });
      }
      if (this.isSaved || !this.stored) this.#set({ is: 'saved' });
      else this.#saveSoon();
    } catch (error) {
      const passes = error instanceof ApiError && error.isPassing;
      this.#set(passes ? { is: 'waiting' } : { is: 'refused', error });
      if (!passes) return;
      this.#unanswered.add(draft);
      this.#saveSoon(RETRY_MS);
    } finally {
      this.keep();
    }
  }

  /** Gives nothing when there is a conflict. */
  async #put(draft: Draft, known: Workflow): Promise<Workflow | undefined> {
    const settings = changedSettings(this.#base, draft);
    const options = { body: { ...draft, settings }, headers: { 'if-match': String(known.revision) } };
    try {
      return await request<Workflow>('PUT', `/workflows/${known.id}?draftOnly=true`, options);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'stale')) throw error;
    }
    // Publishing, tags and a pause raise the revision too, and so does a save whose answer was lost.
    const theirs = await api.get<Workflow>(`/workflows/${known.id}`);
    const isForeign = (own: Draft): boolean => differ(draftOf(theirs), own, Object.keys(settings));
    if (![draftOf(known), ...this.#unanswered].every(isForeign)) return this.#put(draft, theirs);
    return void this.#set({ is: 'conflict', theirs });
  }
}
