import { Catalog, type Stored, type VariableDocument } from '@millrace/catalog';
import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError, notFound } from '../api-error.ts';
import { type Claims, create, update } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';

const variableBody = z.object({
  key: z.string().regex(/^\w{1,50}$/, 'Expected 1 to 50 letters, digits and underscores'),
  value: z.string().max(65_536),
});

interface VariableView extends VariableDocument {
  id: string;
  type: 'string';
}

const uniqueKey: Claims<VariableDocument> = {
  of: ({ key }) => [key],
  refusal: ({ key }) => new ApiError(409, 'name_taken', `There is a variable with the key "${key}" already`),
};

function variableView({ id, value }: Stored<VariableDocument>): VariableView {
  return { id, ...value, type: 'string' };
}

@Controller('api/v1/variables')
export class VariablesController {
  constructor(private readonly catalog: Catalog) {}

  @Post()
  @Operation('Create a variable', answers.variable)
  async create(@Body({ schema: variableBody }) body: VariableDocument): Promise<VariableView> {
    const created = await create(this.catalog.variables, body, uniqueKey);
    await this.catalog.announce();
    return variableView(created);
  }

  @Get()
  @Operation('List variables', answers.page(answers.variable))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<VariableView>> {
    return pageOf(this.catalog.variables.scan({ after: cursor }), limit, variableView);
  }

  @Put(':id')
  @HttpCode(204)
  @Operation('Replace a variable')
  async replace(@Param('id') id: string, @Body({ schema: variableBody }) body: VariableDocument): Promise<void> {
    await update(this.catalog.variables, id, () => body, uniqueKey);
    await this.catalog.announce();
  }

  @Delete(':id')
  @HttpCode(204)
  @Operation('Delete a variable')
  async remove(@Param('id') id: string): Promise<void> {
    if (!(await this.catalog.variables.remove(id))) throw notFound('variable', id);
    await this.catalog.announce();
  }
}
