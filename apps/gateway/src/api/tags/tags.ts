import { Catalog, type Stored, type TagDocument } from '@millrace/catalog';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { required } from '../documents.ts';

export interface TagView extends TagDocument {
  id: string;
}

export const tagIdsBody = z
  .array(z.object({ id: z.string() }))
  .transform((tags) => [...new Set(tags.map(({ id }) => id))]);

export function tagView({ id, value }: Stored<TagDocument>): TagView {
  return { id, ...value };
}

/** Tags as workflows and executions hold them: by id. The id of a deleted tag stays there, and shows nowhere. */
@Injectable()
export class Tags {
  constructor(private readonly catalog: Catalog) {}

  async existing(ids: string[] = []): Promise<TagView[]> {
    const found = await Promise.all(ids.map((id) => this.catalog.tags.get(id)));
    return found.filter((tag) => tag !== undefined).map(tagView);
  }

  async require(ids: string[]): Promise<TagView[]> {
    return (await Promise.all(ids.map((id) => required(this.catalog.tags, id)))).map(tagView);
  }

  /** `undefined` stands for a name that no tag has. */
  async idsOf(names: string[]): Promise<(string | undefined)[]> {
    const holders = await this.catalog.tags.claims();
    return names.map((name) => holders.get(name));
  }
}
