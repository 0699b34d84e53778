import { setTimeout as sleep } from 'node:timers/promises';
import { acceptedAt, decodeRecord, executionIdAt, unseal } from '@millrace/journal';
import { readField } from '@millrace/node-kit';
import { type ExecutionFilter, type ExecutionRow, Storage, type StoredRecord } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Executions } from './executions.ts';
import { eventIn } from './history.ts';
import { type Sought, splitEntry } from './schemas.ts';

const TIME_LIMIT_MS = 2000;
/** While more events than this come in a second, a search rests so many times as long as it works. */
const BUSY = { perSecond: 200, restFactor: 40 };

export interface Findings {
  rows: ExecutionRow[];
  /** The oldest execution that was looked at, unless that was the oldest of all. */
  stoppedAt?: string;
}

/** As it would stand inside a JSON string, in lower case. */
const asInJson = (text: string): string => JSON.stringify(text).slice(1, -1).toLowerCase();

/** Finds executions by what their event holds. It reads the events themselves, so accepting one needs no index. */
@Injectable()
export class Search {
  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
  ) {}

  async find(filter: ExecutionFilter, sought: Sought, limit: number): Promise<Findings> {
    const own = sought.search && !sought.field && (await this.#byId(filter, sought.search));
    if (own) return { rows: [own] };
    const began = Date.now();
    const recent = await this.storage.executions.count({ fromId: executionIdAt(began - 1000, 0) });
    const rows: ExecutionRow[] = [];
    let pageBegan = Date.now();
    for await (const page of this.executions.pages(filter)) {
      const starts = await this.storage.executions.starts(page.map(({ id }) => id));
      const fitting = new Set<string>();
      for (const start of starts) if (await this.#fits(start, sought)) fitting.add(start.id);
      rows.push(...page.filter(({ id }) => fitting.has(id)));
      if (rows.length >= limit) return { rows: rows.slice(0, limit), stoppedAt: rows[limit - 1]!.id };
      await sleep(recent > BUSY.perSecond ? Math.min(BUSY.restFactor * (Date.now() - pageBegan), TIME_LIMIT_MS) : 0);
      if ((pageBegan = Date.now()) - began > TIME_LIMIT_MS) return { rows, stoppedAt: page.at(-1)!.id };
    }
    return { rows };
  }

  async #byId(filter: ExecutionFilter, id: string): Promise<ExecutionRow | undefined> {
    if (!/^\d{19}$/.test(id) || acceptedAt(id) > Date.now()) return undefined;
    return (await this.storage.executions.list({ ...filter, fromId: id, belowId: `${id}.` }, 1))[0];
  }

  async #fits({ id, bytes }: StoredRecord, { search = '', field }: Sought): Promise<boolean> {
    const record = decodeRecord(bytes);
    const [path, value] = field === undefined ? [] : splitEntry(field);
    // Most events are ruled out without being parsed.
    const text = (await unseal(record.body!, this.storage.blobs(id))).toLowerCase();
    if (!text.includes(asInJson(search)) || !text.includes(asInJson(value ?? ''))) return false;
    return (await eventIn(record, this.storage)).flat().some(({ json }) => {
      const found = path === undefined ? undefined : readField(json, path);
      const hasField = path === undefined || (typeof found === 'string' ? found : JSON.stringify(found)) === value;
      return hasField && JSON.stringify(json).toLowerCase().includes(asInJson(search));
    });
  }
}
