import { flushCompileCache } from 'node:module';

/** What a command has opened. It is closed in reverse order. */
export type Held = AsyncDisposableStack;

export function oneLine(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\s*\n\s*/g, ' ');
}

function fail(error: unknown): void {
  const cause: unknown = error instanceof SuppressedError ? error.error : error;
  console.error(process.env.MILLRACE_LOG_LEVEL === 'debug' ? cause : `millrace: ${oneLine(cause)}`);
  process.exitCode = 1;
}

/** Starts a command, and ends the process after one of the signals, or when the start fails. */
export async function runUntilStopped(
  start: (held: Held) => Promise<void>,
  signals: NodeJS.Signals[] = ['SIGTERM', 'SIGINT'],
): Promise<never> {
  const held = new AsyncDisposableStack();
  // A repeated signal changes nothing: a terminal and npm both pass on one Ctrl-C.
  const stopped = new Promise((resolve) => signals.forEach((signal) => process.on(signal, resolve)));
  const started = start(held).then(flushCompileCache);
  await Promise.race([stopped, started.then(() => stopped)]).catch(fail);
  await held.disposeAsync().catch(fail);
  process.exit();
}
