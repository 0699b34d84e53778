import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type Query, Refusal, type Server } from '../remote/server.ts';
import { complain } from '../terminal.ts';
import { pathOf, type Summary } from './execution.ts';
import { filterOf, type FilterOptions } from './filters.ts';
import { latest, lineWriter } from './list.ts';

const POLL_MS = 1000;
/** A gateway may store an execution this long after a newer one. */
const OVERLAP_MS = 5000;
const MOST_ASKED_SINGLY = 50;
const USUAL_STATUSES = ['success', 'error', 'canceled', 'crashed', 'waiting'];

/** Follows executions from their start to their end, which may be long after they have left the newest. */
class Watch {
  /** The status in which each was last seen. */
  readonly #seen = new Map<string, Summary>();
  #newest = 0;

  constructor(
    private readonly server: Server,
    private readonly filter: Query,
  ) {}

  /** Starts from the newest, and from those that have not ended. */
  async begin(): Promise<void> {
    const open = await latest(this.server, { ...this.filter, status: ['new', 'running', 'waiting'] }, 1000);
    for (const execution of [...open, ...(await latest(this.server, this.filter, 1))]) this.#note(execution);
    await this.changes();
  }

  /** Those whose status is new, oldest first. */
  async changes(): Promise<Summary[]> {
    const from = new Date(Math.max(0, this.#newest - OVERLAP_MS)).toISOString();
    const found = await this.server.all<Summary>('/executions', { ...this.filter, startedAfter: from, limit: 250 });
    const older = [...this.#seen.values()].filter(({ startedAt }) => startedAt < from);
    for (const { id, stoppedAt } of older) if (stoppedAt) this.#seen.delete(id);
    for (const { id } of older.filter(({ stoppedAt }) => !stoppedAt).slice(0, MOST_ASKED_SINGLY)) {
      try {
        found.push(await this.server.get<Summary>(pathOf(id)));
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 404)) throw error;
        this.#seen.delete(id);
      }
    }
    return found.sort((a, b) => a.id.localeCompare(b.id)).filter((execution) => this.#note(execution));
  }

  /** It goes to the back, so that the open ones are asked for in turn. */
  #note(execution: Summary): boolean {
    const before = this.#seen.get(execution.id);
    this.#seen.delete(execution.id);
    this.#seen.set(execution.id, execution);
    this.#newest = Math.max(this.#newest, Date.parse(execution.startedAt));
    return before?.status !== execution.status;
  }
}

export async function tail(options: FilterOptions & { limit: number }): Promise<number> {
  const server = connect(options);
  const filter = await filterOf(server, options);
  const statuses = (filter.status as string[] | undefined) ?? USUAL_STATUSES;
  const write = options.json
    ? async (execution: Summary): Promise<void> => console.log(JSON.stringify(execution))
    : lineWriter(server);
  const watch = new Watch(server, { workflowId: filter.workflowId, mode: filter.mode });
  await watch.begin();
  const first = await latest(server, { ...filter, status: statuses }, options.limit);
  for (const execution of first.toReversed()) await write(execution);

  const fits = ({ id, status, failedNode, cause }: Summary): boolean =>
    statuses.includes(status) &&
    (options.node ?? failedNode) === failedNode &&
    (options.cause ?? cause) === cause &&
    !first.some((shown) => shown.id === id && shown.status === status);
  for (let isAway = false; ; await sleep(POLL_MS)) {
    try {
      for (const execution of (await watch.changes()).filter(fits)) await write(execution);
      isAway = false;
    } catch (error) {
      // It outlasts a restart of the server.
      if (!isAway) complain(error);
      isAway = true;
    }
  }
}
