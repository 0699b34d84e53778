import { Catalog, sourceKeyOf, sourcesOf, type SourceState } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import { Controller, Get, Param } from '@nestjs/common';
import { z } from 'zod';
import { Operation } from '../reference/operation.ts';
import { Workflows } from './workflows.ts';

const text = z.string();
const answer = z.object({
  data: z.array(z.object({ node: text, polledAt: text.nullable(), failures: z.int(), error: text.nullable() })),
});

@Controller('api/v1/workflows/:id/triggers')
export class TriggersController {
  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly workflows: Workflows,
  ) {}

  @Get()
  @Operation('Tell how the published polling and streaming triggers fare', answer)
  async list(@Param('id') id: string): Promise<z.infer<typeof answer>> {
    const { activeVersionId, live } = (await this.workflows.get(id)).value;
    if (activeVersionId === null) return { data: [] };
    const workflow = await this.catalog.snapshot(live);
    const data = sourcesOf(workflow).map(async (prepared) => {
      const cell = await this.storage.cells.get(sourceKeyOf(workflow, prepared));
      const { polledAt, failures = 0, error = null } = JSON.parse(cell?.text ?? '{}') as Partial<SourceState>;
      return {
        node: prepared.node.name,
        polledAt: polledAt ? new Date(polledAt).toISOString() : null,
        failures,
        error,
      };
    });
    return { data: await Promise.all(data) };
  }
}
