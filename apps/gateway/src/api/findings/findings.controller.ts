import type { Finding } from '@millrace/guardrails';
import { type Definition, definitionSchema } from '@millrace/workflow';
import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { parsed } from '../api-error.ts';
import { findings } from '../reference/code-answers.ts';
import { Operation } from '../reference/operation.ts';
import { Workflows } from '../workflows/workflows.ts';
import { Findings } from './findings.ts';

const definitionBody = z.looseObject({
  ...definitionSchema.shape,
  settings: definitionSchema.shape.settings.default({}),
});
const answer = z.object({ data: findings });

@Controller('api/v1')
export class FindingsController {
  constructor(
    private readonly findings: Findings,
    private readonly workflows: Workflows,
  ) {}

  @Post('findings')
  @HttpCode(200)
  @Operation('Lint a workflow that need not be saved', answer)
  async ofDefinition(@Body({ schema: definitionBody }) definition: Definition): Promise<{ data: Finding[] }> {
    return { data: await this.findings.in(parsed(definitionSchema, definition)) };
  }

  @Get('workflows/:id/findings')
  @Operation("Lint a workflow's draft", answer)
  async ofDraft(@Param('id') id: string): Promise<{ data: Finding[] }> {
    return this.ofDefinition((await this.workflows.get(id)).value);
  }
}
