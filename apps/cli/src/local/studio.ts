import { type Config, readSettings, toConfig } from '@millrace/config';
import type { Stage } from '@millrace/rehearsal';
import { Sandbox } from '@millrace/sandbox';
import { z } from 'zod';
import { SANDBOX_DIRECTORY } from '../installation.ts';
import { NODE_TYPES } from '../node/installed-types.ts';

/** As `n8n export:credentials --decrypted` writes them. */
export const credentialList = z.array(
  z
    .object({
      id: z.coerce.string().optional(),
      name: z.string(),
      type: z.string(),
      data: z.record(z.string(), z.json()),
    })
    .transform(({ id, ...rest }) => ({ id: id ?? `${rest.type} ${rest.name}`, ...rest })),
);

/** What all the rehearsals of one command share. */
export function openStudio(
  limits: Partial<Config> = {},
): Pick<Stage, 'config' | 'nodeTypes' | 'sandbox'> & AsyncDisposable {
  const config = { ...toConfig(readSettings(process.env), ''), ...limits };
  const sandbox = new Sandbox({
    directory: SANDBOX_DIRECTORY,
    memoryMb: config.sandboxMemoryMb,
    modules: config.codeModules,
    codeTimeoutMs: config.codeTimeoutSeconds * 1000,
    expressionTimeoutMs: config.expressionTimeoutSeconds * 1000,
  });
  return { config, nodeTypes: NODE_TYPES, sandbox, [Symbol.asyncDispose]: () => sandbox.close() };
}
