import { Catalog, type TagDocument } from '@millrace/catalog';
import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { type Claims, create, newDates, required, update } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { type TagView, tagView } from './tags.ts';

const LONGEST_NAME = 24;

const tagBody = z.object({ name: z.string().trim() });
type TagBody = z.infer<typeof tagBody>;

const uniqueName: Claims<TagDocument> = {
  of: ({ name }) => [name],
  refusal: ({ name }) => new ApiError(409, 'name_taken', `There is a tag named "${name}" already`),
};

/** n8n's clients expect 409 here, not 400. */
function nameOf({ name }: TagBody): string {
  if (name !== '' && name.length <= LONGEST_NAME) return name;
  throw new ApiError(409, 'invalid', `A tag's name has 1 to ${LONGEST_NAME} characters`);
}

@Controller('api/v1/tags')
export class TagsController {
  constructor(private readonly catalog: Catalog) {}

  @Post()
  @Operation('Create a tag', answers.tag)
  async create(@Body({ schema: tagBody }) body: TagBody): Promise<TagView> {
    return tagView(await create(this.catalog.tags, { name: nameOf(body), ...newDates() }, uniqueName));
  }

  @Get()
  @Operation('List tags', answers.page(answers.tag))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<TagView>> {
    return pageOf(this.catalog.tags.scan({ after: cursor }), limit, tagView);
  }

  @Get(':id')
  @Operation('Read a tag', answers.tag)
  async get(@Param('id') id: string): Promise<TagView> {
    return tagView(await required(this.catalog.tags, id));
  }

  @Put(':id')
  @Operation('Rename a tag', answers.tag)
  async rename(@Param('id') id: string, @Body({ schema: tagBody }) body: TagBody): Promise<TagView> {
    const renamed = ({ createdAt }: TagDocument): TagDocument => ({ name: nameOf(body), ...newDates(), createdAt });
    return tagView(await update(this.catalog.tags, id, renamed, uniqueName));
  }

  @Delete(':id')
  @Operation('Delete a tag', answers.tag)
  async remove(@Param('id') id: string): Promise<TagView> {
    const tag = await this.get(id);
    await this.catalog.tags.remove(id);
    return tag;
  }
}
