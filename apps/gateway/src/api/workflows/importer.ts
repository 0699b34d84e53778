import { Catalog } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { parsed } from '../api-error.ts';
import { Drafts } from './drafts.ts';
import { Publisher } from './publisher.ts';
import { workflowBody, workflowId } from './schemas.ts';

const exportHeader = z.object({ id: workflowId, active: z.boolean().default(false) });

/** Loads exported workflows under their own ids, so that their calls to each other hold. It can be repeated. */
@Injectable()
export class Importer {
  constructor(
    private readonly catalog: Catalog,
    private readonly drafts: Drafts,
    private readonly publisher: Publisher,
  ) {}

  async import(exports: unknown[]): Promise<void> {
    const all = exports.map((each) => ({ ...parsed(exportHeader, each), body: parsed(workflowBody, each) }));
    for (const { id, body } of all) if (!(await this.catalog.workflows.get(id))) await this.drafts.create(body, id);
    for (const { id, active } of all) if (active) await this.publisher.publish(id);
  }
}
