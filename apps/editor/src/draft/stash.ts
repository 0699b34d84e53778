import type { Draft } from './draft.ts';

/** Edits that the server does not have yet, with the stored draft that they were made to. */
export interface Stashed {
  draft: Draft;
  base: Draft;
}

/** Keeps unsaved edits in the browser, so that they outlast a reload or a closed tab. */
export class Stash {
  #held: { key: string; text: string } | undefined;

  constructor(private readonly userId: string) {}

  read(workflowId: string | undefined): Stashed | undefined {
    const key = this.#keyOf(workflowId);
    const text = localStorage.getItem(key);
    if (text === null) return undefined;
    this.#held = { key, text };
    return JSON.parse(text) as Stashed;
  }

  /** False when the browser has no room for it. */
  write(workflowId: string | undefined, stashed: Stashed): boolean {
    this.clear();
    this.#held = { key: this.#keyOf(workflowId), text: JSON.stringify(stashed) };
    try {
      localStorage.setItem(this.#held.key, this.#held.text);
      return true;
    } catch {
      return false;
    }
  }

  /** Leaves alone what another tab has put there since. */
  clear(): void {
    if (this.#held && localStorage.getItem(this.#held.key) === this.#held.text) localStorage.removeItem(this.#held.key);
    this.#held = undefined;
  }

  #keyOf(workflowId = 'new'): string {
    return `millrace.unsaved.${this.userId}.${workflowId}`;
  }
}
