import { createRequire } from 'node:module';
import { isatty } from 'node:tty';
import { destination, type DestinationStream, type Logger, pino } from 'pino';

function stream(): DestinationStream {
  if (!isatty(2)) return destination({ fd: 2, sync: true });
  const pretty = createRequire(import.meta.url)('pino-pretty') as typeof import('pino-pretty');
  return pretty({ destination: 2, sync: true, singleLine: true, ignore: 'pid', translateTime: 'SYS:HH:MM:ss' });
}

/** JSON lines on stderr, or readable ones for a terminal. Payloads and secrets are never passed to it. */
export class Log {
  readonly #logger: Logger;
  readonly #recent = new Map<string, { since: number; count: number }>();

  constructor(service: string, level: string) {
    const formatters = { level: (label: string): object => ({ level: label }) };
    this.#logger = pino({ level, base: { service, pid: process.pid }, formatters }, stream());
  }

  info(message: string, fields: object = {}): void {
    this.#logger.info(fields, message);
  }

  /** For trouble that passes. An outage repeats it for every event, so each message is logged only so often. */
  warn(message: string, cause?: unknown, fields: object = {}, perSecond = 1): void {
    const now = Date.now();
    let recent = this.#recent.get(message);
    if (!recent || now - recent.since >= 1000) this.#recent.set(message, (recent = { since: now, count: 0 }));
    if (recent.count++ >= perSecond) return;
    this.#logger.warn({ ...fields, cause: cause instanceof Error ? cause.message : cause }, message);
  }

  /** For a fault of Millrace itself. */
  error(message: string, cause: unknown, fields: object = {}): void {
    this.#logger.error({ ...fields, stack: cause instanceof Error ? cause.stack : cause }, message);
  }
}
