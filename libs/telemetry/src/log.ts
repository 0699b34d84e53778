import { destination, type Logger, pino } from 'pino';

/** JSON lines on stderr. Payloads and secrets are never passed to it. */
export class Log {
  readonly #logger: Logger;
  readonly #lastWarned = new Map<string, number>();

  constructor(service: string, level: string) {
    const formatters = { level: (label: string): object => ({ level: label }) };
    this.#logger = pino({ level, base: { service, pid: process.pid }, formatters }, destination({ fd: 2, sync: true }));
  }

  info(message: string, fields: object = {}): void {
    this.#logger.info(fields, message);
  }

  /** For trouble that passes. An outage repeats it for every event, so each message is logged once a second at most. */
  warn(message: string, cause?: unknown, fields: object = {}): void {
    const now = Date.now();
    if (now - (this.#lastWarned.get(message) ?? 0) < 1000) return;
    this.#lastWarned.set(message, now);
    this.#logger.warn({ ...fields, cause: cause instanceof Error ? cause.message : cause }, message);
  }

  /** For a fault of Millrace itself. */
  error(message: string, cause: unknown, fields: object = {}): void {
    this.#logger.error({ ...fields, stack: cause instanceof Error ? cause.stack : cause }, message);
  }
}
