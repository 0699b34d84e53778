import type { DocumentKind, DocumentRange, Documents, StoredDocument } from '@millrace/storage';

export interface Stored<T> {
  id: string;
  revision: number;
  value: T;
}

const PAGE = 100;

/** The documents of one kind, as JSON of one type. */
export class Shelf<T> {
  constructor(
    private readonly documents: Documents,
    readonly kind: DocumentKind,
  ) {}

  async get(id: string): Promise<Stored<T> | undefined> {
    const found = await this.documents.get(this.kind, id);
    return found && this.#parse(found);
  }

  /** Writes over the revision `over`; 0 makes a new document. */
  put(id: string, over: number, value: T, claims: string[] = []): ReturnType<Documents['put']> {
    return this.documents.put(this.kind, { id, revision: over + 1, text: JSON.stringify(value), claims });
  }

  remove(id: string, revision?: number): Promise<boolean> {
    return this.documents.remove(this.kind, id, revision);
  }

  claims(): Promise<Map<string, string>> {
    return this.documents.claims(this.kind);
  }

  /** In order of id, a page at a time. */
  async *scan({ after, ...range }: Omit<DocumentRange, 'limit'> = {}): AsyncGenerator<Stored<T>> {
    for (;;) {
      const page = await this.documents.list(this.kind, { ...range, after, limit: PAGE });
      for (const document of page) yield this.#parse(document);
      if (page.length < PAGE) return;
      after = page.at(-1)!.id;
    }
  }

  #parse({ id, revision, text }: StoredDocument): Stored<T> {
    return { id, revision, value: JSON.parse(text) as T };
  }
}
