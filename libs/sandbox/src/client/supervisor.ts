import { NodeError, Outage } from '@millrace/workflow';
import { type Assignment, type Child, Crash } from './child-process.ts';

const MOST_SOLITARY_CHILDREN = 4;

interface Suspect {
  assignment: Assignment;
  resolve(text: string): void;
  reject(error: unknown): void;
}

/**
 * Runs tasks in one shared child, which starts with the first of them. When it dies, nothing tells which task was at
 * fault. So each that it held runs again with a child to itself, and only one that ends that child too fails.
 */
export class Supervisor {
  #shared: Child | undefined;
  readonly #children = new Set<Child>();
  readonly #suspects: Suspect[] = [];
  #solitaryCount = 0;
  #isClosed = false;

  constructor(
    private readonly spawn: () => Child,
    private readonly onRestart?: () => void,
  ) {}

  async run(assignment: Assignment): Promise<string> {
    try {
      if (!this.#shared || this.#shared.hasEnded) this.#shared = this.#startShared();
      return await this.#shared.run(assignment);
    } catch (thrown) {
      if (!(thrown instanceof Crash)) throw thrown;
      return new Promise((resolve, reject) => {
        this.#suspects.push({ assignment, resolve, reject });
        if (this.#solitaryCount < MOST_SOLITARY_CHILDREN) void this.#trySuspects();
      });
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const child of this.#children) child.kill();
    await Promise.all([...this.#children].map(({ ended }) => ended));
  }

  async #trySuspects(): Promise<void> {
    this.#solitaryCount++;
    let child: Child | undefined;
    for (let suspect = this.#suspects.shift(); suspect; suspect = this.#suspects.shift()) {
      try {
        child ??= this.#start();
        suspect.resolve(await child.run(suspect.assignment));
      } catch (thrown) {
        suspect.reject(thrown instanceof Crash ? this.#verdict(thrown) : thrown);
        // A task that passed a limit may yet take the process with it.
        child?.kill();
        child = undefined;
      }
    }
    child?.kill();
    this.#solitaryCount--;
  }

  #verdict({ message }: Crash): Error {
    if (this.#isClosed) return new Outage('The sandbox is closed');
    return new NodeError(`The sandbox process ended while it ran this node (${message})`, {
      description: 'The usual cause is a script that allocates memory without end.',
    });
  }

  #startShared(): Child {
    const child = this.#start();
    void child.ended.then(() => this.#isClosed || this.onRestart?.());
    return child;
  }

  #start(): Child {
    if (this.#isClosed) throw new Outage('The sandbox is closed');
    const child = this.spawn();
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    return child;
  }
}
