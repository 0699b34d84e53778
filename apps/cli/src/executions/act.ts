import { setTimeout as sleep } from 'node:timers/promises';
import { progressOf } from '../progress.ts';
import { connect, type Query, Refusal, type Server } from '../remote/server.ts';
import { counted, remark, say, sayJson } from '../terminal.ts';
import { pathOf, type Summary } from './execution.ts';
import { filterOf, type FilterOptions } from './filters.ts';

const POLL_MS = 250;
const INTERRUPTED = 130;

interface ActOptions extends FilterOptions {
  all?: boolean;
  rate: number;
  dryRun?: boolean;
}

interface Action {
  name: 'retry' | 'stop';
  /** Those that it applies to when no status is given. */
  statuses: string[];
  body?: object;
}

interface Operation {
  id: string;
  status: string;
  total: number;
  done: number;
  skipped: number;
  lastSkipped?: string;
}

async function actOnEach(server: Server, { name, body = {} }: Action, ids: string[], json = false): Promise<number> {
  const paths = ids.map((id) => `${pathOf(id)}/${name}`);
  const results: { id: string; status?: string; retryId?: string; error?: string }[] = [];
  {
    using progress = progressOf(name);
    for (const [index, id] of ids.entries()) {
      progress.show(index, ids.length);
      try {
        const { id: answered, status } = await server.call<Summary>('POST', paths[index]!, body);
        results.push({ id, status, retryId: name === 'retry' ? answered : undefined });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        results.push({ id, error: error.message });
      }
    }
  }
  if (json) sayJson(results);
  else
    for (const { id, status, retryId, error } of results)
      say(`${id}  ${error ?? (retryId ? `retried as ${retryId}: ${status}` : status)}`);
  return results.some(({ error, status }) => error || status === 'error' || status === 'crashed') ? 1 : 0;
}

/** The server does the work. An interrupt ends it where it stands. */
async function follow(server: Server, label: string, started: Operation): Promise<Operation> {
  using progress = progressOf(label);
  let isInterrupted = false;
  process.once('SIGINT', () => (isInterrupted = true));
  let operation = started;
  while (operation.status === 'running') {
    progress.show(operation.done + operation.skipped, operation.total);
    await sleep(POLL_MS);
    operation = await server.get(`/operations/${started.id}`);
    if (isInterrupted && operation.status === 'running')
      operation = await server.call('POST', `/operations/${started.id}/cancel`, {});
  }
  return operation;
}

async function actByFilter(
  server: Server,
  action: Action,
  filter: Query,
  { rate, dryRun, json }: ActOptions,
): Promise<number> {
  const body = {
    action: action.name,
    filter: { ...filter, status: filter.status ?? action.statuses },
    ratePerSecond: rate,
    dryRun,
    ...action.body,
  };
  const started = await server.call<Operation>('POST', '/operations', body);
  const operation = dryRun ? started : await follow(server, action.name, started);
  const { total, done, skipped, lastSkipped, status } = operation;
  if (json) sayJson(operation);
  else if (dryRun) say(`Would ${action.name} ${counted(total, 'execution')}`);
  else say(`${action.name === 'retry' ? 'Retried' : 'Stopped'} ${done} of ${counted(total, 'execution')}`);
  if (skipped > 0) remark(`${skipped} skipped, the last of them ${lastSkipped}`);
  return status === 'canceled' ? INTERRUPTED : 0;
}

async function act(action: Action, ids: string[], options: ActOptions): Promise<number> {
  const server = connect(options);
  const filter = await filterOf(server, options);
  const isFiltered = options.all || Object.values(filter).some((value) => value !== undefined);
  if (ids.length > 0 && (isFiltered || options.dryRun))
    throw new Error('Give ids, or filters and --dry-run, but not both');
  if (ids.length === 0 && !isFiltered)
    throw new Error(`Say which executions to ${action.name}: by id, by a filter, or with --all`);
  return isFiltered ? actByFilter(server, action, filter, options) : actOnEach(server, action, ids, options.json);
}

export function retry(ids: string[], options: ActOptions & { use: string }): Promise<number> {
  const body = { usePublished: options.use === 'published', loadWorkflow: options.use === 'draft' };
  return act({ name: 'retry', statuses: ['error', 'crashed'], body }, ids, options);
}

export function stop(ids: string[], options: ActOptions): Promise<number> {
  return act({ name: 'stop', statuses: ['new', 'running', 'waiting'] }, ids, options);
}
