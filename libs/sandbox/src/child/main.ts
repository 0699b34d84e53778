// The process in which user code runs. Its one argument is its `Limits`.
import { outbox } from '../outbox.ts';
import { type FromChild, HEARTBEAT_MS, type Limits, type ToChild } from '../protocol.ts';
import { Pool } from './pool.ts';
import { type Surroundings, TaskRun } from './task-run.ts';

const CLOCK_MS = 100;

const limits = JSON.parse(process.argv[2]!) as Limits;
const pool = new Pool(limits);
const runs = new Map<number, TaskRun>();
let isGivingUp = false;

/** A plain exit waits for every isolate, and some never stop. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

const post = outbox<FromChild>((batch) => {
  const isLast = isGivingUp;
  process.send!(batch, () => isLast && die());
});

const surroundings: Surroundings = {
  limits,
  post,
  giveUp() {
    isGivingUp = true;
    post({ type: 'alive' });
  },
  onEnd: (id) => void runs.delete(id),
};

function receive(message: ToChild): void {
  switch (message.type) {
    case 'run': {
      const run = new TaskRun(message.task, message, surroundings);
      runs.set(message.task, run);
      return pool.admit(run);
    }
    case 'answer':
      return runs.get(message.task)?.answer(message.call, message.text);
    case 'cancel':
      return runs.get(message.task)?.cancel();
  }
}

process.on('message', (batch: ToChild[]) => batch.forEach(receive));
process.on('disconnect', die);
// A signal to the whole process group must leave the worker time to finish its steps.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

setInterval(() => {
  const now = performance.now();
  for (const run of runs.values()) run.checkClock(now);
}, CLOCK_MS);

setInterval(() => {
  pool.trim();
  post({ type: 'alive' });
}, HEARTBEAT_MS);
