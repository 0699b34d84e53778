import type { Cipher } from '@millrace/credentials';
import type { Documents } from '@millrace/storage';
import { Shelf } from './shelf.ts';

const ID = 'keyCheck';

interface Sealed {
  sealed: string;
  grant?: string;
}

export function opensKeyCheck(cipher: Cipher, sealed: string): boolean {
  try {
    cipher.decrypt(sealed, ID);
    return true;
  } catch {
    return false;
  }
}

/** The store holds one sealed value of its own, which shows whether a process has the key of its credentials. */
export class KeyCheck {
  readonly #own: Shelf<Sealed>;

  constructor(
    documents: Documents,
    private readonly credentials: Shelf<Sealed>,
    private readonly cipher: Cipher,
  ) {
    this.#own = new Shelf(documents, 'instance');
  }

  /** Call before serving. With a wrong key, new credentials would be sealed in a way that the others cannot open. */
  async require(): Promise<void> {
    const stored = await this.#own.get(ID);
    if (!stored)
      return (await this.#own.put(ID, 0, { sealed: this.cipher.encrypt({}, ID) })) === 'saved'
        ? undefined
        : this.require();
    if (opensKeyCheck(this.cipher, stored.value.sealed)) return;
    throw new Error(
      'MILLRACE_ENCRYPTION_KEY is not the key of this database. Set the right one, or add it to MILLRACE_OTHER_ENCRYPTION_KEYS while you rotate',
    );
  }

  /** Seals everything with the current key, its own value last, and counts the credentials. */
  async rotate(): Promise<number> {
    let count = 0;
    for await (const { id } of this.credentials.scan()) {
      await this.#reseal(this.credentials, id);
      count++;
    }
    await this.#reseal(this.#own, ID);
    return count;
  }

  async #reseal(shelf: Shelf<Sealed>, id: string): Promise<void> {
    for (let stored; (stored = await shelf.get(id));) {
      const anew = (sealed: string): string => this.cipher.encrypt(this.cipher.decrypt(sealed, id), id);
      const { sealed, grant } = stored.value;
      const value = { ...stored.value, sealed: anew(sealed), grant: grant && anew(grant) };
      if ((await shelf.put(id, stored.revision, value)) === 'saved') return;
    }
  }
}
