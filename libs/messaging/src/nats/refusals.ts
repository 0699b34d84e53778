import { messageOf } from '@millrace/workflow';
import { JetStreamApiError } from '@nats-io/jetstream';
import { STREAM } from './wire.ts';

const ADVICE_BY_CODE = new Map([
  [10028, 'JetStream needs some memory for the stream: set max_memory_store, or the max_mem of the account'],
  [10074, 'MILLRACE_NATS_REPLICAS must be 1 with a single server'],
]);

/** Workers of two installations would take each other's steps. */
export class OtherInstallation extends Error {
  constructor() {
    super(
      `MILLRACE_NATS_URL leads to a NATS account that is used with another database. Give each installation an account of its own, or delete the stream ${STREAM} if the other is gone`,
    );
  }
}

/** An error that names the setting, for a failure that does not pass by waiting. */
export function refusalIn(error: unknown): Error | undefined {
  if (error instanceof OtherInstallation) return error;
  const message = messageOf(error);
  const advice =
    error instanceof JetStreamApiError
      ? ADVICE_BY_CODE.get(error.code)
      : /authoriz|authentication/i.test(message)
        ? 'Check the login in MILLRACE_NATS_URL, or MILLRACE_NATS_CREDS'
        : /certificate|altnames|'tls'/i.test(message) &&
          'Check MILLRACE_NATS_CA, MILLRACE_NATS_CERT and the scheme of MILLRACE_NATS_URL';
  return advice ? new Error(`NATS refused: ${message}. ${advice}`, { cause: error }) : undefined;
}
