import { executionIdAt, mainLaneOf } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Duties } from '../duties.ts';
import { Admission } from './admission.ts';
import { Lane } from './lane.ts';

const INTERVAL_MS = 1000;
/** Most executions end sooner, and go from `new` to their final status in one write. */
const SETTLED_AFTER_MS = 500;
const SIDING_PAGE = 250;

/** Keeps each lane in line with its rows, whichever notices and releases were lost. */
@Injectable()
export class BacklogWatch {
  /** How far each siding has been walked. */
  readonly #walked = new Map<string, string>();

  constructor(
    private readonly storage: Storage,
    private readonly admission: Admission,
    duties: Duties,
  ) {
    duties.every(INTERVAL_MS, 'The backlog watch', async () => {
      const names = await storage.executions.lanes(executionIdAt(Date.now() - SETTLED_AFTER_MS, 0));
      const lanes = new Set(names.map(mainLaneOf));
      const sidings = names.filter((name) => !lanes.has(name));
      await Promise.all([
        ...Array.from(lanes, (lane) => this.#review(lane)),
        ...sidings.map((siding) => this.#walk(siding)),
      ]);
    });
  }

  /** Finds the rows whose key came free while its release was lost, a page in each pass. */
  async #walk(siding: string): Promise<void> {
    const rows = await this.storage.executions.queued(siding, [], SIDING_PAGE, this.#walked.get(siding));
    for (const { key } of rows) this.admission.wake(mainLaneOf(siding), key!);
    if (rows.length === SIDING_PAGE) this.#walked.set(siding, rows.at(-1)!.id);
    else this.#walked.delete(siding);
  }

  async #review(name: string): Promise<void> {
    const { slots } = Lane.from(await this.storage.cells.get(name));
    const settled = [...slots].filter(([, { at }]) => Date.now() - at > SETTLED_AFTER_MS);
    const rows = await Promise.all(settled.map(([journal]) => this.storage.row(journal)));
    const running: string[] = [];
    for (const [index, [journal, { seq }]] of settled.entries()) {
      const row = rows[index];
      if (row?.lane === undefined) this.admission.release(name, journal, row?.seq ?? seq);
      else if (row.status === 'new') running.push(journal);
    }
    this.admission.look(name);
    if (running.length > 0) await this.storage.executions.markRunning(running);
  }
}
