import type { Stored } from '@millrace/catalog';
import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { required } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { type OperationDocument, Operations } from './operations.ts';
import { type OperationBody, operationBody } from './schemas.ts';

type OperationView = Omit<OperationDocument, 'rest' | 'nextAt'> & { id: string };

function operationView({
  id,
  value: { rest: _rest, nextAt: _nextAt, ...shown },
}: Stored<OperationDocument>): OperationView {
  return { id, ...shown };
}

@Controller('api/v1/operations')
export class OperationsController {
  constructor(private readonly operations: Operations) {}

  @Post()
  @HttpCode(200)
  @Operation('Retry, stop or delete the executions that fit a filter, or count them first', answers.operationOrTotal)
  async start(@Body({ schema: operationBody }) body: OperationBody): Promise<OperationView | { total: number }> {
    const draft = await this.operations.draft(body);
    return body.dryRun ? { total: draft.total } : operationView(await this.operations.start(draft));
  }

  @Get()
  @Operation('List operations, newest first', answers.page(answers.operation))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<OperationView>> {
    return pageOf(this.operations.shelf.scan({ after: cursor, descending: true }), limit, operationView);
  }

  @Get(':id')
  @Operation("Read an operation's progress", answers.operation)
  async get(@Param('id') id: string): Promise<OperationView> {
    return operationView(await required(this.operations.shelf, id));
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Operation('End an operation where it stands', answers.operation)
  async cancel(@Param('id') id: string): Promise<OperationView> {
    return operationView(await this.operations.cancel(id));
  }
}
