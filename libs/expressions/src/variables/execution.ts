import { isObject, NodeError } from '@millrace/workflow';
import type { Reader } from '../reader.ts';
import { View } from './views.ts';

/** `$execution` */
export class ExecutionView extends View {
  readonly #reader: Reader;
  readonly id: string;
  readonly mode: 'test' | 'production';

  constructor(reader: Reader) {
    super();
    this.#reader = reader;
    this.id = reader.facts.executionId;
    this.mode = reader.facts.mode === 'manual' ? 'test' : 'production';
  }

  get resumeUrl(): string {
    return this.#reader.resumeUrl();
  }

  get resumeFormUrl(): string {
    return this.resumeUrl.replace('/webhook-waiting/', '/form-waiting/');
  }

  get customData(): CustomDataView {
    return new CustomDataView(this.#reader);
  }

  toJSON(): Record<string, string> {
    const { id, mode, resumeUrl, resumeFormUrl } = this;
    return { id, mode, resumeUrl, resumeFormUrl };
  }
}

/** `$execution.customData` */
export class CustomDataView extends View {
  readonly #reader: Reader;

  constructor(reader: Reader) {
    super();
    this.#reader = reader;
  }

  get(key: string): string | undefined {
    const all = this.#reader.customData();
    return Object.hasOwn(all, key) ? all[key] : undefined;
  }

  getAll(): Record<string, string> {
    return { ...this.#reader.customData() };
  }

  set(key: unknown, value: unknown): void {
    if (typeof key !== 'string') throw new NodeError('The key of custom data must be text');
    this.#reader.setCustomData(key, typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
  }

  setAll(entries: unknown): void {
    if (!isObject(entries)) throw new NodeError('customData.setAll() needs an object');
    for (const [key, value] of Object.entries(entries)) this.set(key, value);
  }
}
