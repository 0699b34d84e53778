import type { Catalog } from '@millrace/catalog';
import type { Config } from '@millrace/config';
import type { Cipher } from '@millrace/credentials';
import type { Outbound } from '@millrace/outbound';
import type { Sandbox } from '@millrace/sandbox';
import type { Storage } from '@millrace/storage';
import type { Tracing } from '@millrace/telemetry';

/** What steps need from the process that runs them. */
export interface Services {
  config: Config;
  storage: Storage;
  catalog: Catalog;
  cipher: Cipher;
  sandbox: Sandbox;
  outbound: Outbound;
  tracing: Tracing;
}
