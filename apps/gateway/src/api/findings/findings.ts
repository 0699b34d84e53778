import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import type { Finding } from '@millrace/guardrails';
import { Log } from '@millrace/telemetry';
import type { Definition } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';

/** The guardrails parse users' code, and run none of it. They load when they are first asked. */
@Injectable()
export class Findings {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly log: Log,
  ) {}

  /** Not even a fault of a rule stands in the way of publishing. */
  onPublishing(definition: Definition): Promise<Finding[]> {
    return this.in(definition).catch((error: unknown) => (this.log.error('The guardrails failed', error), []));
  }

  async in({ nodes, connections, settings }: Definition): Promise<Finding[]> {
    const { lint } = await import('@millrace/guardrails');
    return lint(
      { nodes, connections, settings },
      { nodeTypes: this.catalog.nodeTypes, codeModules: this.config.codeModules },
    );
  }
}
