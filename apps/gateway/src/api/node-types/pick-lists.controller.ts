import type { Choice } from '@millrace/node-kit';
import { nodeSchema } from '@millrace/workflow';
import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { Operation } from '../reference/operation.ts';
import { Lookups } from './lookups.ts';

const MOST_CHOICES = 1000;

const body = z.object({ node: nodeSchema, list: z.string(), search: z.string().optional() });
const answer = z.object({ data: z.array(z.object({ name: z.string(), value: z.string() })) });

/** It uses credentials, so it is for those who may change workflows. */
@Controller('api/v1/node-types')
export class PickListsController {
  constructor(private readonly lookups: Lookups) {}

  @Post(':name/options')
  @HttpCode(200)
  @Operation("Ask a node's service for the values that a parameter may have", answer)
  async options(
    @Param('name') type: string,
    @Body({ schema: body }) { node, list, search = '' }: z.infer<typeof body>,
  ): Promise<{ data: Choice[] }> {
    const all = await this.lookups.choices({ ...node, type }, list);
    return { data: all.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase())).slice(0, MOST_CHOICES) };
  }
}
