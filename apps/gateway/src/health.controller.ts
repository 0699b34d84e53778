import { Catalog } from '@millrace/catalog';
import { Controller, Get } from '@nestjs/common';

@Controller('healthz')
export class HealthController {
  constructor(private readonly catalog: Catalog) {}

  @Get()
  alive(): { status: 'ok' } {
    return { status: 'ok' };
  }

  /** Routes are never served without a recent answer from the database, so having them shows both. */
  @Get('readiness')
  async ready(): Promise<{ status: 'ok' }> {
    await this.catalog.routes();
    return { status: 'ok' };
  }
}
