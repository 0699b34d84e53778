import { SingleBar } from 'cli-progress';

export interface Progress extends Disposable {
  show(done: number, total: number): void;
}

/** A bar on stderr, when that is a terminal. It leaves nothing behind. */
export function progressOf(label: string): Progress {
  const bar = new SingleBar({
    format: `${label} {bar} {value}/{total}, {eta_formatted} left`,
    clearOnComplete: true,
    linewrap: true,
  });
  let isStarted = false;
  return {
    show(done, total) {
      if (isStarted) bar.update(done);
      else bar.start(total, done);
      isStarted = true;
    },
    [Symbol.dispose]: () => bar.stop(),
  };
}
