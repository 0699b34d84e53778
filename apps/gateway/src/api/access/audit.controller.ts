import { Controller, Get, Query } from '@nestjs/common';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { type AuditEntry, AuditLog } from './audit-log.ts';

@Controller('api/v1/audit')
export class AuditController {
  constructor(private readonly log: AuditLog) {}

  @Get()
  @Operation('List changes, newest first', answers.page(answers.auditEntry))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<AuditEntry>> {
    return pageOf(this.log.entries.scan({ after: cursor, descending: true }), limit, ({ id, value }) => ({
      id,
      ...value,
    }));
  }
}
