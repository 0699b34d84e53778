import { Catalog, type PreparedWorkflow } from '@millrace/catalog';
import { executionOf } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { notFound } from '../api-error.ts';
import { readHistory } from './history.ts';

export interface JobPlace {
  journal: string;
  /** Its number in the journal. */
  job: number;
  workflow: PreparedWorkflow;
}

/** Finds a job by its id. */
@Injectable()
export class Jobs {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
  ) {}

  /** A root or detached job has a journal of its own. A nested one is in its caller's. */
  async locate(id: string, execution = executionOf(id)): Promise<Omit<JobPlace, 'workflow'>> {
    if (executionOf(id) !== execution) throw notFound('job', id);
    if (await this.storage.row(id)) return { journal: id, job: 0 };
    const dot = id.lastIndexOf('.');
    if (dot === -1) throw notFound('execution', id);
    return { journal: id.slice(0, dot), job: Number(id.slice(dot + 1)) };
  }

  async find(id: string, execution?: string): Promise<JobPlace> {
    const { journal, job } = await this.locate(id, execution);
    const start =
      job === 0
        ? await this.storage.row(journal)
        : (await readHistory(this.storage, journal, false)).starts.find((each) => each.job === job);
    if (!start) throw notFound('job', id);
    return { journal, job, workflow: await this.catalog.snapshot(start.snapshot) };
  }
}
