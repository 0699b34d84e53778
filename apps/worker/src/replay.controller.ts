import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import type { Replayed, ReplayRequest } from '@millrace/journal';
import { Pattern } from '@millrace/messaging';
import { Sandbox } from '@millrace/sandbox';
import { Storage } from '@millrace/storage';
import { Controller, Inject } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';

@Controller()
export class ReplayController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly sandbox: Sandbox,
  ) {}

  @MessagePattern(Pattern.replay)
  async replay([request]: [ReplayRequest]): Promise<Replayed[]> {
    const { Replayer } = await import('@millrace/rehearsal');
    const { config, storage, catalog, sandbox } = this;
    return new Replayer({ config, storage, catalog, sandbox }).replay(request);
  }
}
